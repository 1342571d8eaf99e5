#pragma once

#include <optional>
#include <string_view>
#include <vector>

/// Maps the input targets that a test names to device input. Each function throws ScriptError if it cannot,
/// and says what the action is bound to, because a press that silently did nothing could let a test pass
/// wrongly.
namespace testd::engine {

class ActionMap;
class Devices;
struct InputAction;

/// Returns the key for `target`, which is an action, a direction of one ("move+x"), or a key's name.
int keyFor(std::string_view target, const ActionMap& actions);
int keyFor(std::string_view target, const std::vector<InputAction>& actions);

/// Returns the gamepad's button for `target`, which is an action or a button's name.
int padButtonFor(std::string_view target, const std::vector<InputAction>& actions);

struct AxisMove {
  /// If this is not set, the device is to be tilted.
  std::optional<int> padAxis;
  /// The axis's position, or the angle from the calibrated tilt.
  float value = 0;
};

/// Returns the move of a gamepad axis, or else of the tilt, that makes the action read `value`. `target` is a
/// direction of an action, or an action alone, which means its x axis.
AxisMove axisMoveFor(std::string_view target, float value, const std::vector<InputAction>& actions);

/// Makes that move.
void moveAxis(std::string_view target, float value, const ActionMap& actions, Devices& devices);

}  // namespace testd::engine

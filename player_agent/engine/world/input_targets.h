#pragma once

#include <string_view>

/// From what a test names to what a device would do. Each throws ScriptError to refuse, and says what the
/// action is bound to: a press that silently did nothing would let a test that proves nothing pass.
namespace testd::engine {

class ActionMap;
class Devices;

/// The one key that `target` means: an action's, that of a direction of one ("move+x"), or a key by name.
int keyFor(std::string_view target, const ActionMap& actions);

/// Moves a gamepad's axis, or else the tilt, so that the action reads `value`. `target` is an action, which
/// means its x, or a direction of one.
void moveAxis(std::string_view target, float value, const ActionMap& actions, Devices& devices);

}  // namespace testd::engine

#include "player_agent/engine/world/input_targets.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "player_agent/engine/world/input.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

using Type = InputBinding::Type;

struct Target {
  std::string_view name;
  /// "+x" and the like, or empty.
  std::string direction;

  [[nodiscard]] int component() const { return direction.ends_with('y') ? 1 : 0; }
  [[nodiscard]] bool negative() const { return direction.starts_with('-'); }
};

Target parse(std::string_view target) {
  if (target.size() <= 2) return {target};
  const std::string end = lowercase(target.substr(target.size() - 2));
  if (end != "+x" && end != "-x" && end != "+y" && end != "-y") return {target};
  return {target.substr(0, target.size() - 2), end};
}

const InputAction* actionNamed(std::string_view name, const std::vector<InputAction>& actions) {
  const auto found = std::ranges::find(actions, name, &InputAction::name);
  return found != actions.end() ? &*found : nullptr;
}

std::string boundTo(const InputAction& action) {
  constexpr std::array names{"keys", "a key axis", "tilt", "a gamepad button", "a gamepad axis"};
  std::vector<std::string> kinds;
  for (const InputBinding& binding : action.bindings) {
    const char* name = names.at(static_cast<size_t>(binding.type));
    if (std::find(kinds.begin(), kinds.end(), name) == kinds.end()) kinds.emplace_back(name);
  }
  return kinds.empty() ? "nothing" : join(kinds, " and ");
}

/// Returns the keys of `binding` that move the action in the direction of `target`, or null.
const std::vector<int>* keysFor(const InputBinding& binding, const Target& target) {
  if (target.direction.empty()) return binding.type == Type::keys ? &binding.keys : nullptr;
  if (binding.component != target.component()) return nullptr;
  if (binding.type == Type::keyAxis) return target.negative() ? &binding.negativeKeys : &binding.positiveKeys;
  return binding.type == Type::keys && !target.negative() ? &binding.keys : nullptr;
}

}  // namespace

int keyFor(std::string_view target, const ActionMap& actions) { return keyFor(target, actions.all()); }

int keyFor(std::string_view target, const std::vector<InputAction>& actions) {
  const Target parsed = parse(target);
  const InputAction* action = actionNamed(parsed.name, actions);
  if (action == nullptr && !parsed.direction.empty()) {
    throw ScriptError(fmt::format("'{0}{1}': '{0}' is not an action, and a direction only applies to one",
                                  parsed.name, parsed.direction));
  }
  if (action == nullptr) {
    if (const auto code = keyNamed(target)) return *code;
    throw ScriptError(fmt::format("'{}' is neither an action nor a key name", target));
  }

  for (const InputBinding& binding : action->bindings) {
    const std::vector<int>* codes = keysFor(binding, parsed);
    if (codes == nullptr || codes->empty()) continue;
    if (codes->front() > 0 && codes->front() < keys::count) return codes->front();
    throw ScriptError(fmt::format("'{}' has no key this platform can press", target));
  }
  if (!parsed.direction.empty()) {
    throw ScriptError(fmt::format("the action '{}' has no key pushing {} (it is bound to {})", parsed.name,
                                  parsed.direction, boundTo(*action)));
  }
  throw ScriptError(
      fmt::format("the action '{0}' has no key binding to press (it is bound to {1}) - name a direction "
                  "('{0}+x') or press a key by name",
                  parsed.name, boundTo(*action)));
}

int padButtonFor(std::string_view target, const std::vector<InputAction>& actions) {
  const InputAction* action = actionNamed(target, actions);
  if (action == nullptr) {
    if (const auto button = padButtonNamed(target)) return *button;
    throw ScriptError(
        fmt::format("'{}' is neither an action nor a gamepad's button, such as south or dpleft", target));
  }
  for (const InputBinding& binding : action->bindings) {
    for (const int button : binding.padButtons) {
      if (binding.type == Type::padButton && button >= 0 && button < pad::buttonCount) return button;
    }
  }
  throw ScriptError(
      fmt::format("the action '{}' has no gamepad button (it is bound to {})", target, boundTo(*action)));
}

void moveAxis(std::string_view target, float value, const ActionMap& actions, Devices& devices) {
  const AxisMove move = axisMoveFor(target, value, actions.all());
  if (move.padAxis) return devices.injectPadAxis(*move.padAxis, move.value);
  devices.injectTilt(move.value + devices.tiltCalibration);
}

AxisMove axisMoveFor(std::string_view target, float value, const std::vector<InputAction>& actions) {
  const Target parsed = parse(target);
  const InputAction* action = actionNamed(parsed.name, actions);
  if (action == nullptr) throw ScriptError(fmt::format("t.axis: '{}' is not an action", parsed.name));
  if (std::isnan(value) || std::abs(value) > 1)
    throw ScriptError(fmt::format("t.axis: the value must be from -1 to 1, got {}", value));
  if (parsed.negative()) value = -value;

  for (const InputBinding& binding : action->bindings) {
    if (binding.type != Type::padAxis || binding.component != parsed.component()) continue;
    const float push = value == 0 ? 0 : binding.deadzone + std::abs(value) * (1 - binding.deadzone);
    const bool pulls = value != 0 && (value < 0) != binding.invert;
    if (binding.padAxis < 0 || binding.padAxis >= pad::axisCount ||
        (pulls && binding.padAxis >= pad::firstTrigger))
      continue;
    return {binding.padAxis, pulls ? -push : push};
  }
  for (const InputBinding& binding : action->bindings) {
    if (binding.type != Type::tilt || binding.component != parsed.component() || binding.tiltComponent != 0)
      continue;
    return {std::nullopt, std::asin(value)};
  }
  throw ScriptError(
      fmt::format("the action '{}' has no gamepad axis or tilt that gives {} = {} (it is bound to {}) - "
                  "t.press works its keys",
                  parsed.name, parsed.component() == 1 ? "y" : "x", value, boundTo(*action)));
}

}  // namespace testd::engine

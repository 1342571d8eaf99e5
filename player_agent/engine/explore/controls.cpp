#include "player_agent/engine/explore/controls.h"

#include <algorithm>
#include <unordered_map>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine::explore {
namespace {

using Reading = Controls::Reading;

std::unordered_map<const Binding*, Reading> listReadings() {
  const Unmetered unmetered;
  std::unordered_map<const Binding*, Reading> readings;
  const auto add = [&](const char* section, std::string_view names, Reading reading) {
    for (const Binding& binding : luaApi().find(section)->bindings) {
      const bool isNamed = hasWord(names, binding.name());
      if (isNamed || names.empty()) readings.emplace(&binding, reading);
    }
  };
  add("InputActions", "down pressed released value2", Reading::action);
  add("InputActions", "value", Reading::actionX);
  add("InputManager", "isKeyDown", Reading::keyCode);
  add("InputManager", "getTilt getTiltAngle", Reading::tilt);
  add("input", "keyDown", Reading::keyName);
  add("input", "gamepadButton", Reading::padButton);
  add("input", "touchCount touch touchDelta", Reading::touch);
  add("input", "pointer pointerDown pointerPressed pointerReleased", Reading::mouse);
  add("GuiManager", "", Reading::gui);
  return readings;
}

/// Returns the name or the code that a call asks about, or "".
std::string askedBy(lua_State* lua, Reading reading) {
  const bool isMethod =
      reading == Reading::action || reading == Reading::actionX || reading == Reading::keyCode;
  if (isMethod) return plainText(lua, 2);
  const bool takesName =
      reading == Reading::keyName || reading == Reading::padButton || reading == Reading::mouse;
  return takesName ? lowercase(stringAt(lua, 1).value_or("")) : "";
}

}  // namespace

void Controls::add(Control control) {
  if (std::ranges::count(controls_, control) == 0) controls_.push_back(std::move(control));
}

void Controls::addKey(int code, const std::string& target) {
  // ESCAPE quits the game.
  if (code > keys::escape && code < keys::count && !target.starts_with('#') && keys_.insert(code).second)
    add({"key", target});
}

void Controls::addAction(const InputAction& action, bool withY) {
  using Type = InputBinding::Type;
  const bool hasKeys = std::ranges::any_of(action.bindings, [](const InputBinding& each) {
    return each.type == Type::keys || each.type == Type::keyAxis;
  });
  std::set<std::string> pressed;
  const auto press = [&](const std::vector<int>& codes, const std::string& target) {
    // t.press works the first key of the first binding that fits.
    if (!codes.empty() && pressed.insert(target).second) addKey(codes.front(), target);
  };
  for (const InputBinding& binding : action.bindings) {
    if (binding.component == 1 && !withY) continue;
    const std::string axis = binding.component == 1 ? "y" : "x";
    if (binding.type == Type::keys) press(binding.keys, action.name);
    if (binding.type == Type::keyAxis) {
      press(binding.positiveKeys, action.name + "+" + axis);
      press(binding.negativeKeys, action.name + "-" + axis);
    }
    const bool isStick =
        binding.type == Type::padAxis && binding.padAxis >= 0 && binding.padAxis < pad::firstTrigger;
    if (isStick || (binding.type == Type::tilt && binding.tiltComponent == 0))
      add({"axis", action.name + (binding.component == 1 ? "+y" : "")});
    if (binding.type == Type::padButton && !binding.padButtons.empty() && !hasKeys) add({"pad", action.name});
  }
}

void Controls::learnFrom(lua_State* lua, const Binding& binding) {
  static const auto readings = listReadings();
  const auto found = readings.find(&binding);
  if (found == readings.end()) return;
  const Reading reading = found->second;
  const std::string name = askedBy(lua, reading);
  if (!read_[reading].insert(name).second) return;
  switch (reading) {
    case Reading::action:
    case Reading::actionX:
      if (const InputAction* action = Runtime::of(lua).mainWorld().actions().find(name))
        addAction(*action, reading == Reading::action);
      return;
    case Reading::keyName:
    case Reading::keyCode: {
      const auto code = reading == Reading::keyName ? keyNamed(name).value_or(0)
                                                    : static_cast<int>(parseNumber(name).value_or(0));
      return addKey(code, keyName(code));
    }
    case Reading::padButton:
      if (padButtonNamed(name)) add({"pad", name});
      return;
    case Reading::tilt:
      return add({"tilt", ""});
    case Reading::touch:
      return add({"touch", ""});
    case Reading::mouse:
      return add({"mouse", name == "right" || name == "middle" ? name : "left"});
    case Reading::gui:
      return add({"widgets", ""});
  }
}

}  // namespace testd::engine::explore

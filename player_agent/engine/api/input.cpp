#include "player_agent/engine/world/input.h"

#include <fmt/core.h>

#include <cmath>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/world/input_targets.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

std::vector<std::pair<std::string, int>> keyCodes() {
  std::vector<std::pair<std::string, int>> codes;
  for (const std::string_view name : split(
           "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 LEFT RIGHT UP DOWN SPACE "
           "ESCAPE RETURN TAB LSHIFT RSHIFT LCONTROL RCONTROL",
           ' ')) {
    codes.emplace_back("KC_" + std::string(name), keyNamed(name).value_or(0));
  }
  return codes;
}

/// Counts a script's direct read of the devices, and returns them.
const Devices& read(Devices& devices) {
  ++devices.reads;
  return devices;
}

void tilt(Call& call, World& world, float radians) {
  if (!std::isfinite(radians)) call.fail("the angle must be finite");
  world.devices().injectTilt(radians);
}

}  // namespace

void bindInput(Api& api) {
  api.type("InputActions", Fidelity::real)
      .note("As the start of the frame found them. An unknown action is at rest.")
      .function("getSingleton()", [](World& world) { return &world.actions(); })
      .method("down(action)", [](ActionMap& map, Text name) { return map.state(name).down; })
      .method("pressed(action)", [](ActionMap& map, Text name) { return map.state(name).pressed(); })
      .method("released(action)", [](ActionMap& map, Text name) { return map.state(name).released(); })
      .method("value(action)", [](ActionMap& map, Text name) { return map.state(name).value.x; })
      .method("value2(action)", [](ActionMap& map, Text name) { return map.state(name).value; })
      .method("hasAction(action)", [](ActionMap& map, Text name) { return map.find(name) != nullptr; });

  api.type("InputManager", Fidelity::real)
      .function("getSingleton()", [](World& world) { return &world.devices(); })
      .method("isKeyDown(code)", [](Devices& devices, int code) { return read(devices).keyDown(code); })
      .method("getTilt()", [](Devices& devices) { return read(devices).tilt(); })
      .note("LEFT or A and RIGHT or D turn it at 1.6 rad/s of simulated time, up to 1.2 rad.")
      .method("getTiltAngle()", [](Devices& devices) { return read(devices).tiltAngle(); })
      .method("setTiltAngle(radians)", [](Devices& devices, float radians) { devices.injectTilt(radians); })
      .method("calibrateTilt()",
              [](Devices& devices) { devices.tiltCalibration = read(devices).tiltAngle(); })
      .method("clearTiltCalibration()", [](Devices& devices) { devices.tiltCalibration = 0; })
      .method("getTiltCalibration()", [](Devices& devices) { return devices.tiltCalibration; })
      .method("enable()", [](Devices& devices) { devices.enabled = true; })
      .method("disable()", [](Devices& devices) { devices.enabled = false; })
      .as(Fidelity::model)
      .method("isTiltSensorAvailable()", [](Devices&) { return false; })
      .note("False, as on a desktop.");

  api.table("KeyEventData", Fidelity::real).constants("KeyCode", keyCodes());

  const auto notPressed = [](std::optional<Text>) { return false; };
  api.table("input", Fidelity::real)
      .function(
          "keyDown(name)",
          [](World& world, Text name) { return read(world.devices()).keyDown(keyNamed(name).value_or(0)); })
      .function("gamepadAxis(name)",
                [](World& world, Text name) {
                  return read(world.devices()).padAxis(padAxisNamed(name).value_or(-1));
                })
      .function("gamepadConnected()", [](World& world) { return world.devices().padConnected(); })
      .function("gamepadCount()", [](World& world) { return world.devices().padConnected() ? 1 : 0; })
      .note("One, from the first `t.axis` that moves a stick.")
      .as(Fidelity::model)
      .function("gamepadButton(name)", [](Text) { return false; })
      .function("touchCount()", [] { return 0; })
      .function("touch(index)", [](int) { return std::tuple(-1, 0.0, 0.0, Text("none")); })
      .function("touchDelta(index)", [](int) { return std::tuple(0.0, 0.0); })
      .function("pointer()", [] { return Vec2(0); })
      .function("pointerDown(button?)", notPressed)
      .function("pointerPressed(button?)", notPressed)
      .function("pointerReleased(button?)", notPressed)
      .note("No verb moves a pointer, a finger or a pad's button, so all of these stay at rest.");

  api.verbs()
      .note("The verbs that the engine adds to [the vocabulary](vocabulary.md). Only tests have them.")
      .function("axis(action, value)",
                [](World& world, Text action, float value) {
                  moveAxis(action, value, world.actions(), world.devices());
                })
      .function("tilt(radians)", tilt);

  api.forVocabulary()
      .function("inputReads()", [](Runtime& runtime) { return runtime.boundWorld().devices().reads; })
      .function("keyOf(target)", [](Runtime& runtime, Text target) {
        World& world = runtime.boundWorld();
        return fmt::format("{} in {}", keyFor(target, world.actions()), world.name);
      });
}

}  // namespace testd::engine

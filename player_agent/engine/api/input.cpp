#include "player_agent/engine/world/input.h"

#include <fmt/core.h>

#include <cmath>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/presentation/render.h"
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

const TouchScreen::Touch* touchAt(World& world, int index) {
  const auto& touches = world.devices().touches();
  return index >= 1 && static_cast<size_t>(index) <= touches.size() ? &touches[static_cast<size_t>(index - 1)]
                                                                    : nullptr;
}

std::tuple<int, float, float, Text> touch(World& world, int index) {
  constexpr std::array phases{"began", "moved", "ended"};
  const auto* found = touchAt(world, index);
  if (found == nullptr) return {-1, 0, 0, "none"};
  return {found->id, found->position.x, found->position.y, phases.at(static_cast<size_t>(found->phase))};
}

std::tuple<float, float> touchDelta(World& world, int index) {
  const auto* found = touchAt(world, index);
  return found != nullptr ? std::tuple(found->delta.x, found->delta.y) : std::tuple(0.0F, 0.0F);
}

/// Any other name means the left button.
int mouseButtonNamed(Text name) {
  return lowercase(name) == "right" ? 1 : lowercase(name) == "middle" ? 2 : 0;
}

template <Mouse::Buttons Mouse::State::*buttons>
bool mouseButton(World& world, std::optional<Text> name) {
  return (world.devices().mouse().frame.*buttons)
      .test(static_cast<size_t>(mouseButtonNamed(name.value_or(""))));
}

/// Takes one event of a gesture. See lua_vocab/gestures.lua.
void schedule(Call& call, World& world, int frame, Text device, Text name, Text action, OrZero<float> x,
              OrZero<float> y, OrZero<bool> isFirst) {
  const Phase phase = action == "down" ? Phase::down : action == "up" ? Phase::up : Phase::move;
  const Vec2 point(x.value, y.value);
  std::function<void(Devices&)> inject = [text = std::string(name)](Devices& to) { to.injectText(text); };
  if (device == "mouse") {
    inject = [=, button = mouseButtonNamed(name)](Devices& to) { to.injectMouse(phase, button, point); };
  } else if (device == "touch") {
    // A touch screen reports fractions of the window.
    const Vec2 window(world.system<Window>().width, world.system<Window>().height);
    const auto finger = static_cast<int>(parseInteger(name).value_or(0));
    inject = [=](Devices& to) { to.injectTouch(phase, finger, point / window * window, isFirst.value); };
  } else if (device == "pad") {
    const auto button = padButtonNamed(name);
    if (!button) call.fail(fmt::format("there is no button '{}'", name));
    inject = [=](Devices& to) { to.injectPadButton(*button, phase == Phase::down); };
  }
  world.devices().schedule(static_cast<uint64_t>(std::max(frame, 0)), std::move(inject));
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
      .note("One, from the first verb that moves a stick or presses a button.")
      .function("gamepadButton(name)",
                [](World& world, Text name) {
                  return world.devices().padButton(padButtonNamed(name).value_or(-1));
                })
      .function("touchCount()", [](World& world) { return world.devices().touches().size(); })
      .function("touch(index)", touch)
      .function("touchDelta(index)", touchDelta)
      .function("pointer()", [](World& world) { return world.devices().mouse().position; })
      .function("pointerDown(button?)", mouseButton<&Mouse::State::down>)
      .function("pointerPressed(button?)", mouseButton<&Mouse::State::pressed>)
      .function("pointerReleased(button?)", mouseButton<&Mouse::State::released>);

  api.verbs()
      .note("The verbs that the engine adds to [the vocabulary](vocabulary.md). Only tests have them.")
      .function("axis(action, value)",
                [](World& world, Text action, float value) {
                  moveAxis(action, value, world.actions(), world.devices());
                })
      .function("tilt(radians)", tilt);

  api.forVocabulary()
      .function("schedule(frame, device, name, action, x?, y?, isFirst?)", schedule)
      .function("scheduledFrames()", [](World& world) { return world.devices().scheduledFrames(); })
      .function("padButtonFor(target)",
                [](World& world, Text target) {
                  return padButtonName(padButtonFor(target, world.actions().all()));
                })
      .function("inputReads()", [](Runtime& runtime) { return runtime.boundWorld().devices().reads; })
      .function("keyOf(target)", [](Runtime& runtime, Text target) {
        World& world = runtime.boundWorld();
        return fmt::format("{} in {}", keyFor(target, world.actions()), world.name);
      });
}

}  // namespace testd::engine

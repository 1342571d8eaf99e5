#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <map>
#include <string_view>
#include <vector>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/formats/config_files.h"
#include "player_agent/engine/formats/keys.h"
#include "player_agent/engine/math.h"
#include "player_agent/engine/world/pointing.h"

namespace testd::engine {

/// The state of a world's keys, gamepad, pointers and tilt. The `inject` methods take the place of a
/// platform's input events, and are the only source of input. No game script can press a key or move an axis.
class Devices final : public Singleton {
 public:
  using Singleton::Singleton;

  /// Pressing a key that is already down, or releasing one that is already up, does nothing.
  void injectKey(int code, bool down);
  void injectPadAxis(int axis, float value);
  void injectTilt(float radians);
  void injectPadButton(int button, bool down);
  void injectMouse(Phase phase, int button, Vec2 point);
  /// On a device, the first finger also works the mouse as scripts poll it.
  void injectTouch(Phase phase, int finger, Vec2 point, bool isFirst);
  void injectText(std::string_view text);
  /// Has `inject` called as a later frame starts. 0 is the next frame.
  void schedule(uint64_t frames, std::function<void(Devices&)> inject);
  /// The number of frames until all that is scheduled has been injected.
  [[nodiscard]] uint64_t scheduledFrames() const;
  /// Injects what is due, in step 1 of World::tick.
  void injectScheduled();
  /// Shows scripts the pointers as they are now, in step 1 of World::tick.
  void beginFrame();
  /// Releases every key, button and finger, centres every axis, and forgets what is scheduled.
  void releaseAll();

  /// For a trace: what is held down, the axes that are not at rest, and the last tilt to be injected.
  const std::vector<std::string>& held();

  [[nodiscard]] bool keyDown(int code) const {
    return code > 0 && code < keys::count && keys_[static_cast<size_t>(code)];
  }
  [[nodiscard]] float padAxis(int axis) const {
    return axis >= 0 && axis < pad::axisCount ? padAxes_.at(static_cast<size_t>(axis)) : 0;
  }
  [[nodiscard]] bool padButton(int button) const {
    return button >= 0 && button < pad::buttonCount && padButtons_[static_cast<size_t>(button)];
  }
  [[nodiscard]] const Mouse& mouse() const { return mouse_; }
  [[nodiscard]] const std::vector<TouchScreen::Touch>& touches() const { return screen_.touches(); }
  /// True once a test has moved an axis or pressed a button.
  [[nodiscard]] bool padConnected() const { return padConnected_; }

  [[nodiscard]] float tiltAngle() const { return tiltAngle_; }
  /// The direction of gravity relative to the device, after calibration.
  [[nodiscard]] Vec3 tilt() const;
  /// Changes the tilt according to the keys that simulate a tilt sensor, in step 9 of World::tick.
  void advanceTilt(float seconds);

  /// How often a script or a widget has read the devices directly, which it can do between two frames.
  uint32_t reads = 0;
  float tiltCalibration = 0;
  /// While false, no key can go down.
  bool enabled = true;

  [[nodiscard]] std::string_view luaType() const override { return "InputManager"; }

 private:
  void setTilt(float radians);

  std::bitset<keys::count> keys_;
  std::array<float, pad::axisCount> padAxes_{};
  std::bitset<pad::buttonCount> padButtons_;
  bool padConnected_ = false;
  Mouse mouse_;
  TouchScreen screen_;
  /// Whether a pointer has been used. Until then, frames need not look at them.
  bool hasPointed_ = false;
  /// By the number of the frame that they are due in.
  std::multimap<uint64_t, std::function<void(Devices&)>> scheduled_;
  float tiltAngle_ = 0;
  float injectedTilt_ = 0;
  std::vector<std::string> held_;
  bool heldIsStale_ = false;
};

/// The state of the named actions at the start of the frame.
class ActionMap final : public Singleton {
 public:
  struct State {
    Vec2 value{0};
    bool down = false;
    bool wasDown = false;

    [[nodiscard]] bool pressed() const { return down && !wasDown; }
    [[nodiscard]] bool released() const { return wasDown && !down; }
  };

  ActionMap(World& world, const std::vector<InputAction>& actions)
      : Singleton(world), actions_(actions), states_(actions.size()) {}

  /// Reads the actions from the devices, in step 1 of World::tick.
  void snapshot(const Devices& devices);
  /// Resets all actions as if none had ever been down, so that no release follows.
  void forget() { states_.assign(states_.size(), {}); }

  [[nodiscard]] const std::vector<InputAction>& all() const { return actions_; }
  [[nodiscard]] const InputAction* find(std::string_view name) const;
  /// For a trace: the actions that are down, each with its value unless that is exactly 1.
  [[nodiscard]] std::vector<std::string> held() const;
  /// An unknown action is at rest.
  [[nodiscard]] State state(std::string_view name) const;

  [[nodiscard]] std::string_view luaType() const override { return "InputActions"; }

 private:
  const std::vector<InputAction>& actions_;
  std::vector<State> states_;
};

}  // namespace testd::engine

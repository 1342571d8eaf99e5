#include "player_agent/engine/world/input.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "player_agent/engine/search.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {
namespace {

constexpr float tiltRadiansPerSecond = 1.6F;
constexpr float steepestTilt = 1.2F;

float valueOf(const InputBinding& binding, const Devices& devices) {
  const auto anyDown = [&](const std::vector<int>& codes) {
    return std::ranges::any_of(codes, [&](int code) { return devices.keyDown(code); }) ? 1.0F : 0.0F;
  };
  switch (binding.type) {
    case InputBinding::Type::keys:
      return anyDown(binding.keys);
    case InputBinding::Type::keyAxis:
      return anyDown(binding.positiveKeys) - anyDown(binding.negativeKeys);
    case InputBinding::Type::tilt:
      return devices.tilt()[binding.tiltComponent];
    case InputBinding::Type::padAxis: {
      const float raw = devices.padAxis(binding.padAxis);
      if (std::abs(raw) <= binding.deadzone) return 0;
      return std::copysign((std::abs(raw) - binding.deadzone) / (1 - binding.deadzone),
                           binding.invert ? -raw : raw);
    }
    case InputBinding::Type::padButton:
      break;
  }
  return std::ranges::any_of(binding.padButtons, [&](int button) { return devices.padButton(button); }) ? 1
                                                                                                        : 0;
}

}  // namespace

void Devices::injectKey(int code, bool down) {
  if (keyDown(code) == down || (down && !enabled)) return;
  keys_.set(static_cast<size_t>(code), down);
  heldIsStale_ = true;
  if (down) world().keyPressed(code);
}

void Devices::injectPadAxis(int axis, float value) {
  padAxes_.at(static_cast<size_t>(axis)) = value;
  padConnected_ = padConnected_ || value != 0;
  heldIsStale_ = true;
}

void Devices::injectPadButton(int button, bool down) {
  if (!enabled) return;
  padButtons_.set(static_cast<size_t>(button), down);
  padConnected_ = heldIsStale_ = true;
}

// Orkige's mouse, and its GUI, have whole pixels.
void Devices::injectMouse(Phase phase, int button, Vec2 point) {
  if (!enabled) return;
  hasPointed_ = true;
  mouse_.apply(phase, button, glm::trunc(point));
  world().pointed(phase, glm::trunc(point));
}

void Devices::injectTouch(Phase phase, int finger, Vec2 point, bool isFirst) {
  if (!enabled) return;
  hasPointed_ = true;
  screen_.apply(phase, finger, point);
  if (isFirst) mouse_.apply(phase, 0, glm::trunc(point));
  world().pointed(phase, glm::trunc(point));
}

void Devices::injectText(std::string_view text) {
  if (enabled) world().typed(text);
}

void Devices::schedule(uint64_t frames, std::function<void(Devices&)> inject) {
  checkRoom(scheduled_.size(), "input events that wait for a frame");
  scheduled_.emplace(world().frame() + 1 + frames, std::move(inject));
}

uint64_t Devices::scheduledFrames() const {
  return scheduled_.empty() ? 0 : scheduled_.rbegin()->first - world().frame();
}

void Devices::injectScheduled() {
  while (!scheduled_.empty() && scheduled_.begin()->first <= world().frame())
    scheduled_.extract(scheduled_.begin()).mapped()(*this);
}

void Devices::beginFrame() {
  if (!hasPointed_) return;
  mouse_.beginFrame();
  screen_.beginFrame();
  heldIsStale_ = true;
}

void Devices::releaseAll() {
  keys_.reset();
  padAxes_ = {};
  padButtons_.reset();
  mouse_ = {};
  screen_ = {};
  scheduled_.clear();
  heldIsStale_ = true;
}

void Devices::injectTilt(float radians) {
  setTilt(radians);
  injectedTilt_ = tiltAngle_;
  heldIsStale_ = true;
}

const std::vector<std::string>& Devices::held() {
  if (!std::exchange(heldIsStale_, false)) return held_;
  held_.clear();
  for (int code = 0; code < keys::count; ++code) {
    if (keyDown(code)) held_.push_back(keyName(code));
  }
  for (int axis = 0; axis < pad::axisCount; ++axis) {
    if (padAxis(axis) != 0) held_.push_back(fmt::format("{}={}", padAxisName(axis), padAxis(axis)));
  }
  for (int button = 0; button < pad::buttonCount; ++button) {
    if (padButton(button)) held_.push_back("PAD_" + padButtonName(button));
  }
  if ((mouse_.frame.down | mouse_.frame.pressed).any() && touches().empty())
    held_.push_back(fmt::format("MOUSE={},{}", mouse_.position.x, mouse_.position.y));
  for (const TouchScreen::Touch& touch : touches()) {
    if (touch.phase != Phase::up)
      held_.push_back(fmt::format("TOUCH={:.0f},{:.0f}", touch.position.x, touch.position.y));
  }
  if (injectedTilt_ != 0) held_.push_back(fmt::format("TILT={}", injectedTilt_));
  return held_;
}

void Devices::setTilt(float radians) {
  if (!std::isnan(radians)) tiltAngle_ = std::clamp(radians, -steepestTilt, steepestTilt);
}

Vec3 Devices::tilt() const {
  const float angle = tiltAngle_ - tiltCalibration;
  return {std::sin(angle), -std::cos(angle), 0};
}

void Devices::advanceTilt(float seconds) {
  const int turn =
      (keyDown(keys::right) || keyDown(keys::d) ? 1 : 0) - (keyDown(keys::left) || keyDown(keys::a) ? 1 : 0);
  setTilt(tiltAngle_ + static_cast<float>(turn) * tiltRadiansPerSecond * seconds);
}

void ActionMap::snapshot(const Devices& devices) {
  for (size_t i = 0; i < actions_.size(); ++i) {
    Vec2 value(0);
    for (const InputBinding& binding : actions_[i].bindings) {
      const float part = valueOf(binding, devices);
      if (std::abs(part) >= std::abs(value[binding.component])) value[binding.component] = part;
    }
    states_[i] = {value, value.x * value.x + value.y * value.y > 0.25F, states_[i].down};
  }
}

const InputAction* ActionMap::find(std::string_view name) const {
  return findBy(actions_, &InputAction::name, name);
}

std::vector<std::string> ActionMap::held() const {
  std::vector<std::string> names;
  for (size_t i = 0; i < actions_.size(); ++i) {
    const Vec2 value = states_[i].value;
    if (!states_[i].down) continue;
    names.push_back(actions_[i].name);
    if (value.y != 0) names.back() += fmt::format(" ({:.2g}, {:.2g})", value.x, value.y);
    if (value.y == 0 && value.x != 1) names.back() += fmt::format(" ({:.2g})", value.x);
  }
  return names;
}

ActionMap::State ActionMap::state(std::string_view name) const {
  const InputAction* action = find(name);
  return action != nullptr ? states_[static_cast<size_t>(action - actions_.data())] : State();
}

}  // namespace testd::engine

#include "player_agent/engine/presentation/screen.h"

namespace testd::engine {

void Screen::begin(Phase phase, double seconds) {
  phase_ = phase;
  fade_ = {static_cast<float>(seconds)};
  arrival_.reset();
}

void Screen::transition(std::string scene, double outSeconds, double inSeconds) {
  fade(outSeconds);
  arrival_ = {std::move(scene), inSeconds};
}

void Screen::shake(double amplitude, double seconds) {
  if (amplitude > 0 && seconds > 0)
    shake_ = {std::max(static_cast<float>(seconds), shake_.seconds - shake_.elapsed)};
}

void Screen::present(double delta) {
  shake_.elapsed += static_cast<float>(delta);
  fade_.elapsed += static_cast<float>(delta);
  if (phase_ == Phase::dark && arrival_ && darkFrames_-- == 0) {
    fadeIn(arrival_->seconds);
  } else if (phase_ == Phase::in && fade_.isOver()) {
    phase_ = Phase::clear;
  } else if (phase_ == Phase::out && fade_.isOver()) {
    phase_ = Phase::dark;
    darkFrames_ = 2;
    if (arrival_) world().requestScene(arrival_->scene);
  }
}

}  // namespace testd::engine

#include "player_agent/engine/presentation/screen.h"

namespace testd::engine {

void Screen::fade(double seconds) {
  fadeLeft_ = seconds;
  arrival_.reset();
}

void Screen::transition(std::string scene, double outSeconds, double inSeconds) {
  fade(outSeconds);
  arrival_ = {std::move(scene), inSeconds};
}

void Screen::shake(double amplitude, double seconds) {
  if (amplitude > 0 && seconds > shakeLeft_) shakeLeft_ = seconds;
}

void Screen::present(double delta) {
  shakeLeft_ = std::max(shakeLeft_ - delta, 0.0);
  if (!fadeLeft_) return;
  *fadeLeft_ -= delta;
  if (*fadeLeft_ > 0) return;
  fadeLeft_.reset();
  if (!arrival_) return;
  world().requestScene(std::move(arrival_->scene));
  fade(arrival_->seconds);
}

}  // namespace testd::engine

#pragma once

#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// The full-screen fade and the shake, as far as their timing goes. Both run on unscaled time.
class Screen final : public System {
 public:
  using System::System;

  /// Either way. It takes the place of a fade, or a transition, that is under way.
  void fade(double seconds);
  /// Fades out, asks for the scene, and fades in.
  void transition(std::string scene, double outSeconds, double inSeconds);
  [[nodiscard]] bool fading() const { return fadeLeft_.has_value(); }

  void shake(double amplitude, double seconds);
  void stopShake() { shakeLeft_ = 0; }
  [[nodiscard]] bool shaking() const { return shakeLeft_ > 0; }

  void present(double delta) override;

 private:
  struct Arrival {
    std::string scene;
    double seconds;
  };

  std::optional<double> fadeLeft_;
  std::optional<Arrival> arrival_;
  double shakeLeft_ = 0;
};

}  // namespace testd::engine

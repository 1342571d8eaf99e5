#pragma once

#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// Models only the timing of the full-screen fade and the screen shake. Both run on unscaled time.
class Screen final : public System {
 public:
  using System::System;

  /// These fade out and in. Each replaces any fade or transition that is under way.
  void fade(double seconds) { begin(Phase::out, seconds); }
  void fadeIn(double seconds) { begin(Phase::in, seconds); }
  /// Fades out, requests the scene, and fades in.
  void transition(std::string scene, double outSeconds, double inSeconds);
  [[nodiscard]] bool fading() const { return phase_ != Phase::clear; }

  void shake(double amplitude, double seconds);
  void stopShake() { shake_ = {}; }
  [[nodiscard]] bool shaking() const { return !shake_.isOver(); }

  void present(double delta) override;

 private:
  struct Arrival {
    std::string scene;
    double seconds;
  };

  enum class Phase { clear, out, dark, in };
  /// Orkige counts in 32 bits, and its rounding decides in which frame an effect ends.
  struct Countdown {
    float seconds = 0;
    float elapsed = 0;
    [[nodiscard]] bool isOver() const { return !(elapsed < seconds); }
  };

  void begin(Phase phase, double seconds);

  Phase phase_ = Phase::clear;
  Countdown fade_;
  int darkFrames_ = 0;
  std::optional<Arrival> arrival_;
  Countdown shake_;
};

}  // namespace testd::engine

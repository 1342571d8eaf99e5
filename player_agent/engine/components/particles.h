#pragma once

#include "player_agent/engine/components/component.h"

namespace testd::engine {

/// An emitter whose particles have a lifetime and nothing else. It draws the same random numbers as Orkige's,
/// so the counts are equal.
class Particles final : public Component {
 public:
  /// Emits `count` particles, or `burstCount` if `count` is not positive. Returns how many fitted.
  int burst(int count);
  /// Starts emitting, from the beginning of the emitter's duration.
  void restart();
  void setEmitting(bool emitting) { emitting_ = emitting; }
  [[nodiscard]] bool emitting() const { return emitting_; }
  [[nodiscard]] size_t liveCount() const { return lives_.size(); }

 private:
  struct Life {
    float age;
    float seconds;
  };

  void update(double dt) override;
  void emitFor(float dt);
  bool spawn();
  /// Returns a number from 0 to 1.
  float random();

  std::vector<Life> lives_;
  bool primed_ = false;
  bool emitting_ = false;
  float emittedFor_ = 0;
  /// The fraction of a particle that the emission rate has accumulated so far.
  float owed_ = 0;
  uint32_t randomState_ = 0x9E3779B9;
};

}  // namespace testd::engine

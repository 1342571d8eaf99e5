#pragma once

#include "player_agent/engine/components/component.h"

namespace testd::engine {

/// An emitter whose particles have a lifetime and nothing else.
class Particles final : public Component {
 public:
  /// `count` of them, or `burstCount` if that is not above 0. Returns how many there was room for.
  int burst(int count);
  void setEmitting(bool emitting);
  [[nodiscard]] bool emitting() const { return emitting_; }
  [[nodiscard]] size_t liveCount() const { return lives_.size(); }

 private:
  void loaded() override { emitting_ = getAs<bool>("emitOnStart"); }
  void update(double dt) override;
  int spawn(int count);

  /// The seconds that each has left.
  std::vector<double> lives_;
  bool emitting_ = false;
  double emittedFor_ = 0;
  /// The fraction of a particle that the rate has earned so far.
  double owed_ = 0;
  /// Where in the range of lifetimes the last one fell, from 0 to 1.
  double spread_ = 0;
};

}  // namespace testd::engine

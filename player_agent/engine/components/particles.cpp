#include "player_agent/engine/components/particles.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "proto/base/limits.h"

namespace testd::engine {

int Particles::burst(int count) { return spawn(count > 0 ? count : getAs<int>("burstCount")); }

void Particles::setEmitting(bool emitting) {
  if (emitting && !emitting_) emittedFor_ = owed_ = 0;
  emitting_ = emitting;
}

int Particles::spawn(int count) {
  const int capacity = std::clamp(getAs<int>("maxParticles"), 0, static_cast<int>(limits::thingsPerWorld));
  count = std::max(std::min(count, capacity - static_cast<int>(lives_.size())), 0);
  const auto shortest = getAs<double>("lifetimeMin");
  const auto longest = getAs<double>("lifetimeMax");
  for (int i = 0; i < count; ++i) {
    // Steps of the golden ratio cover the range evenly, and need no random state.
    spread_ = std::fmod(spread_ + std::numbers::phi, 1);
    lives_.push_back(shortest + (longest - shortest) * spread_);
  }
  return count;
}

void Particles::update(double dt) {
  for (double& left : lives_) left -= dt;
  std::erase_if(lives_, [](double left) { return left <= 0 || std::isnan(left); });
  if (!emitting_) return;

  owed_ += std::max(getAs<double>("rate"), 0.0) * dt;
  spawn(toInt(owed_));
  owed_ = std::isfinite(owed_) ? owed_ - std::floor(owed_) : 0;
  emittedFor_ += dt;
  const auto duration = getAs<double>("duration");
  if (duration > 0 && emittedFor_ >= duration && !getAs<bool>("looping")) emitting_ = false;
}

}  // namespace testd::engine

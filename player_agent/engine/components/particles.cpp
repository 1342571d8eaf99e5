#include "player_agent/engine/components/particles.h"

#include <algorithm>

#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/limits.h"

namespace testd::engine {

int Particles::burst(int count) {
  if (count <= 0) count = getAs<int>("burstCount");
  int made = 0;
  while (made < count && spawn()) ++made;
  return made;
}

void Particles::restart() {
  emitting_ = true;
  emittedFor_ = owed_ = 0;
}

float Particles::random() {
  // Marsaglia's xorshift32.
  randomState_ ^= randomState_ << 13U;
  randomState_ ^= randomState_ >> 17U;
  randomState_ ^= randomState_ << 5U;
  return static_cast<float>(randomState_ >> 8U) / 0x1p24F;
}

bool Particles::spawn() {
  const int capacity = std::clamp(getAs<int>("maxParticles"), 1, static_cast<int>(limits::thingsPerWorld));
  if (static_cast<int>(lives_.size()) >= capacity) return false;
  const float shortest = number("lifetimeMin");
  lives_.push_back({0, std::max(1e-4F, shortest + (number("lifetimeMax") - shortest) * random())});

  // Skip the numbers that Orkige draws for the particle's motion, place and picture.
  const int volume = getAs<int>("emissionVolume");
  int unused = !getAs<bool>("space3D") ? 3 : volume == 1 || volume == 2 ? 7 : 4;
  if (getAs<int>("atlasFrameMin") != getAs<int>("atlasFrameMax")) ++unused;
  while (unused-- > 0) random();
  return true;
}

void Particles::emitFor(float dt) {
  if (const float duration = number("duration"); duration > 0) {
    if (emittedFor_ >= duration) {
      emitting_ = getAs<bool>("looping");
      if (!emitting_) return;
      emittedFor_ = 0;
    }
    emittedFor_ += dt;
  }
  owed_ += dt * number("rate");
  while (owed_ >= 1) owed_ = spawn() ? owed_ - 1 : 0;
}

void Particles::update(double dt) {
  // Orkige does not run an emitter that it cannot draw.
  if (!world().game().assets().resolves(getAs<std::string>("texture"))) return;
  if (!std::exchange(primed_, true) && getAs<bool>("emitOnStart")) restart();
  if (emitting_ && number("rate") > 0) emitFor(static_cast<float>(dt));
  for (Life& life : lives_) life.age += static_cast<float>(dt);
  std::erase_if(lives_, [](const Life& life) { return life.age >= life.seconds; });
}

}  // namespace testd::engine

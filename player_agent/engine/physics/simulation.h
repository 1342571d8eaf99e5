#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "player_agent/engine/physics/backend.h"

class btDiscreteDynamicsWorld;

namespace testd::engine {

struct Layers;

/// Makes Bullet allocate through MemoryMeter, so that its memory counts against a test's limit. This applies
/// to the whole process, and must be called before anything has used Bullet.
void meterPhysicsMemory();

/// A Bullet world whose collision rules are adjusted to match Jolt's.
class Simulation final : public Backend {
 public:
  using Pair = std::pair<BodyId, BodyId>;

  /// `layers` must outlive the simulation, and the simulation must outlive its bodies.
  explicit Simulation(const Layers& layers);
  ~Simulation() override;

  std::unique_ptr<Body> add(const BodySpec& spec) override;
  bool advance(Vec3 gravity, float seconds, int stepsLeft, std::vector<Contact>& contacts) override;
  [[nodiscard]] std::optional<Hit> castRay(Vec3 origin, Vec3 direction, float maxDistance) const override;

  /// A body calls this as it is destroyed.
  void forget(const Body& body);

  btDiscreteDynamicsWorld& dynamics();

  /// Moves the dynamic bodies on by their velocities, and resolves contacts.
  void step(float seconds);

  /// The pairs that touched in the last step with at least one body awake. Sorted, with the lower id first.
  [[nodiscard]] const std::vector<Pair>& touching() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
  /// Sorted by id.
  std::vector<Body*> bodies_;
  BodyId nextId_ = 0;
  std::vector<Pair> touchedBefore_;
};

}  // namespace testd::engine

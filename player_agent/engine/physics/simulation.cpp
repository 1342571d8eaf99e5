#include "player_agent/engine/physics/simulation.h"

#include <btBulletDynamicsCommon.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "player_agent/engine/formats/config_files.h"
#include "player_agent/engine/physics/bullet_body.h"
#include "player_agent/lua/memory_meter.h"
#include "player_agent/lua/sandbox.h"

namespace testd::engine {
namespace {

// Jolt's defaults.
constexpr float allowedPenetration = 0.02F;
constexpr float contactDistance = 0.02F;
constexpr float slowestBounce = 1;
constexpr float secondsToSleep = 0.5F;

const Body& bodyOf(const void* collisionObject) {
  return *static_cast<const Body*>(static_cast<const btCollisionObject*>(collisionObject)->getUserPointer());
}

class Filter final : public btOverlapFilterCallback {
 public:
  explicit Filter(const Layers& layers) : layers_(layers) {}

  bool needBroadphaseCollision(btBroadphaseProxy* first, btBroadphaseProxy* second) const override {
    const BodySpec& a = bodyOf(first->m_clientObject).spec();
    const BodySpec& b = bodyOf(second->m_clientObject).spec();
    const bool pushes = a.motion == Motion::dynamic || b.motion == Motion::dynamic;
    const bool senses =
        (a.motion == Motion::kinematic && b.sensor) || (b.motion == Motion::kinematic && a.sensor);
    return (pushes || senses) && layers_.collide(a.layer, b.layer);
  }

 private:
  const Layers& layers_;
};

/// The default pools take ten times as long to create as all the rest. When these fill, Bullet uses the heap.
btDefaultCollisionConstructionInfo smallPools() {
  btDefaultCollisionConstructionInfo info;
  info.m_defaultMaxPersistentManifoldPoolSize = 32;
  info.m_defaultMaxCollisionAlgorithmPoolSize = 32;
  return info;
}

class Dynamics final : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;
  using btDiscreteDynamicsWorld::internalSingleStepSimulation;

  std::vector<Simulation::Pair> touching;

 private:
  void solveConstraints(btContactSolverInfo& info) override {
    touching.clear();
    for (int i = 0; i < getDispatcher()->getNumManifolds(); ++i) {
      adjust(*getDispatcher()->getManifoldByIndexInternal(i), info.m_timeStep);
    }
    std::sort(touching.begin(), touching.end());
    touching.erase(std::unique(touching.begin(), touching.end()), touching.end());
    btDiscreteDynamicsWorld::solveConstraints(info);
  }

  /// Bullet recomputes each contact point's distance in every step, so a change here lasts for one step only.
  void adjust(btPersistentManifold& manifold, float seconds) {
    const auto& first = *static_cast<const btRigidBody*>(manifold.getBody0());
    const auto& second = *static_cast<const btRigidBody*>(manifold.getBody1());
    const Body& a = bodyOf(&first);
    const Body& b = bodyOf(&second);
    if (!a.awake() && !b.awake()) return;
    const float reach = a.spec().sensor || b.spec().sensor ? 0 : contactDistance;
    const float restitution = std::max(a.spec().restitution, b.spec().restitution);

    bool touches = false;
    for (int i = 0; i < manifold.getNumContacts(); ++i) {
      btManifoldPoint& point = manifold.getContactPoint(i);
      float& distance = point.m_distance1;
      touches = touches || distance <= reach;
      if (distance < 0) distance = std::min(0.0F, distance + allowedPenetration);

      point.m_combinedRestitution = 0;
      if (restitution == 0) continue;
      const btVector3 relative =
          first.getVelocityInLocalPoint(point.getPositionWorldOnA() - first.getCenterOfMassPosition()) -
          second.getVelocityInLocalPoint(point.getPositionWorldOnB() - second.getCenterOfMassPosition());
      const float closing = -relative.dot(point.m_normalWorldOnB);
      if (closing <= slowestBounce || closing * seconds <= distance) continue;
      point.m_combinedRestitution = restitution;
      // Otherwise Bullet would subtract the gap from the bounce.
      distance = std::min(distance, 0.0F);
    }
    if (touches) touching.emplace_back(std::minmax(a.id(), b.id()));
  }
};

}  // namespace

void meterPhysicsMemory() {
  // Bullet is not exception-safe, so its allocations never throw at the memory limit.
  btAlignedAllocSetCustom([](size_t bytes) { return MemoryMeter::allocate(bytes, /*refusable=*/false); },
                          MemoryMeter::release);
}

class Simulation::Parts {
 public:
  explicit Parts(const Layers& layers) : filter(layers) {
    // This is a global in Bullet, which is safe because every world sets the same value.
    gDeactivationTime = secondsToSleep;
    // Keep contact points for a fixed distance, rather than for one that shrinks with the shape.
    dispatcher.setDispatcherFlags(btCollisionDispatcher::CD_STATIC_STATIC_REPORTED);
    dynamics.getPairCache()->setOverlapFilterCallback(&filter);
    dynamics.setForceUpdateAllAabbs(false);
    btContactSolverInfo& info = dynamics.getSolverInfo();
    // Push overlapping bodies apart without giving them speed, however slight the overlap.
    info.m_splitImpulsePenetrationThreshold = 0;
    info.m_restitutionVelocityThreshold = 0;
    info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  }

  Filter filter;
  btDefaultCollisionConfiguration configuration{smallPools()};
  btCollisionDispatcher dispatcher{&configuration};
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  Dynamics dynamics{&dispatcher, &broadphase, &solver, &configuration};
};

Simulation::Simulation(const Layers& layers) : parts_(std::make_unique<Parts>(layers)) {}
Simulation::~Simulation() = default;

std::unique_ptr<Body> Simulation::add(const BodySpec& spec) {
  if (spec.shape.form == Shape::Form::outline)
    throw ScriptError("a body in the outline of a vector shape needs --physics jolt");
  std::unique_ptr<Body> body = makeBulletBody(nextId_++, spec, *this);
  bodies_.push_back(body.get());
  return body;
}

void Simulation::forget(const Body& body) {
  const auto place = std::ranges::lower_bound(bodies_, body.id(), {}, &Body::id);
  if (place != bodies_.end()) bodies_.erase(place);
}

bool Simulation::advance(Vec3 gravity, float seconds, int stepsLeft, std::vector<Contact>& contacts) {
  for (Body* body : bodies_) body->beforeStep(gravity, seconds, stepsLeft);
  step(seconds);
  for (Body* body : bodies_) body->afterStep(seconds);
  if (touching() == touchedBefore_) return true;
  const auto note = [&](const auto& from, const auto& without, bool begins) {
    for (const Pair& pair : from) {
      if (!std::ranges::binary_search(without, pair)) contacts.push_back({pair.first, pair.second, begins});
    }
  };
  note(touchedBefore_, touching(), false);
  note(touching(), touchedBefore_, true);
  touchedBefore_ = touching();
  return true;
}

std::optional<Backend::Hit> Simulation::castRay(Vec3 origin, Vec3 direction, float maxDistance) const {
  std::optional<Hit> nearest;
  direction /= glm::length(direction);
  double best = maxDistance;
  for (const Body* body : bodies_) {
    if (!body->present()) continue;
    const Pose pose = body->pose();
    const Quat toLocal = glm::conjugate(pose.orientation);
    const auto distance =
        body->spec().shape.distanceAlong(toLocal * (origin - pose.position), toLocal * direction);
    if (distance && (nearest ? *distance < best : *distance <= best)) {
      best = *distance;
      nearest = {origin + direction * static_cast<float>(best), body->id()};
    }
  }
  return nearest;
}

btDiscreteDynamicsWorld& Simulation::dynamics() { return parts_->dynamics; }
void Simulation::step(float seconds) { parts_->dynamics.internalSingleStepSimulation(seconds); }
const std::vector<Simulation::Pair>& Simulation::touching() const { return parts_->dynamics.touching; }

}  // namespace testd::engine

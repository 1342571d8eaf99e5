// Prints the microseconds of one step of a scene's bodies in Bullet alone, with every dynamic one awake.
#include <btBulletDynamicsCommon.h>
#include <fmt/core.h>

#include <stdexcept>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/physics/physics.h"
#include "player_agent/engine/testing/registry.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/stopwatch.h"

namespace testd::engine {
namespace {

btVector3 toBullet(Vec3 v) { return {v.x, v.y, v.z}; }

std::unique_ptr<btCollisionShape> shapeOf(const Shape& shape) {
  if (shape.form == Shape::Form::box) return std::make_unique<btBoxShape>(toBullet(shape.halfExtents));
  if (shape.form == Shape::Form::sphere) return std::make_unique<btSphereShape>(shape.radius);
  return std::make_unique<btCapsuleShape>(shape.radius, 2 * shape.halfHeight);
}

/// Bullet's defaults, but for not working out the bounds of static bodies in every step.
class BareWorld {
 public:
  explicit BareWorld(const Physics& physics) {
    dynamics_.setForceUpdateAllAabbs(false);
    dynamics_.setGravity(toBullet(physics.gravity));
    physics.world().objects().forEach([&](const GameObject& object) {
      const auto* rigid = object.find<RigidBody>();
      if (rigid != nullptr && rigid->body() != nullptr) add(rigid->body()->spec());
    });
  }

  void step() { dynamics_.stepSimulation(Physics::stepSeconds, 0); }

  /// A body that has fallen off the level would make the step cheaper than the engine's.
  void requireAtRest() const {
    for (const auto& body : bodies_) {
      if (body->getLinearVelocity().length() > 0.1F) throw std::runtime_error("a bare body is not at rest");
    }
  }

 private:
  void add(const BodySpec& spec) {
    const float mass = spec.motion == Motion::dynamic ? spec.mass : 0;
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr,
                                                  shapes_.emplace_back(shapeOf(spec.shape)).get(),
                                                  toBullet(spec.shape.inertia() * mass));
    const Quat& turn = spec.pose.orientation;
    info.m_startWorldTransform = btTransform({turn.x, turn.y, turn.z, turn.w}, toBullet(spec.pose.position));
    info.m_friction = std::sqrt(spec.friction);
    info.m_restitution = spec.restitution;
    btRigidBody& body = *bodies_.emplace_back(std::make_unique<btRigidBody>(info));
    if (spec.sensor) body.setCollisionFlags(body.getCollisionFlags() | btRigidBody::CF_NO_CONTACT_RESPONSE);
    if (spec.planar) {
      body.setLinearFactor({1, 1, 0});
      body.setAngularFactor({0, 0, 1});
    }
    if (mass > 0) body.setActivationState(DISABLE_DEACTIVATION);
    dynamics_.addRigidBody(&body);
  }

  std::vector<std::unique_ptr<btCollisionShape>> shapes_;
  std::vector<std::unique_ptr<btRigidBody>> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld dynamics_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

/// Lua cannot ask whether a body is awake, so this shows that the way in which the timed tests keep them so
/// works.
void requireNudgesKeepAwake(WorldHandle& world, int framesPerNudge) {
  constexpr int frames = 600;
  for (int frame = 0; frame < frames; ++frame) {
    if (frame % framesPerNudge == 0)
      world->physics().forEachDynamic([](Body& body) { body.applyImpulse(Vec3(0)); });
    world->physics().forEachDynamic([](const Body& body) {
      if (!body.awake()) throw std::runtime_error("a body fell asleep between two nudges");
    });
    world.tick(Physics::stepSeconds);
  }
}

}  // namespace
}  // namespace testd::engine

int main(int argc, char** argv) {
  using namespace testd::engine;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 4) {
    fmt::print(stderr, "usage: bare_step_bench PROJECT SCENE STEPS FRAMES_PER_NUDGE\n");
    return 2;
  }
  WorldRegistry registry(words[0]);
  WorldHandle level = registry.privateWorld("", words[1]);
  requireNudgesKeepAwake(level, std::stoi(words[3]));

  BareWorld bare(level->physics());
  const int steps = std::stoi(words[2]);
  const testd::Stopwatch clock;
  for (int i = 0; i < steps; ++i) bare.step();
  const double microseconds = clock.ms() * 1000 / steps;
  bare.requireAtRest();
  fmt::print("{}\n", microseconds);
}

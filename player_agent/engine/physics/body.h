#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "player_agent/engine/physics/shape.h"

class btCollisionShape;
class btDiscreteDynamicsWorld;
class btRigidBody;

namespace testd::engine {

class GameObject;

using BodyId = uint32_t;
inline constexpr BodyId noBody = 0xFFFFFFFF;

/// Numbered as in a scene.
enum class Motion { fixed, kinematic, dynamic };

struct BodySpec {
  Motion motion = Motion::dynamic;
  Shape shape;
  Pose pose;
  /// Zero or less: from the shape, at the density of water.
  float mass = 1;
  float friction = 0.5F;
  float restitution = 0;
  bool planar = false;
  bool sensor = false;
  size_t layer = 0;
  GameObject* object = nullptr;
};

/// One rigid body, made to behave as Jolt's do. Whatever takes a vector or a pose throws ScriptError for
/// one that is not finite, which would otherwise spread through the whole simulation.
class Body {
 public:
  Body(BodyId id, const BodySpec& spec, btDiscreteDynamicsWorld& dynamics);
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  ~Body();

  [[nodiscard]] BodyId id() const { return id_; }
  [[nodiscard]] Motion motion() const { return spec_.motion; }
  [[nodiscard]] const BodySpec& spec() const { return spec_; }
  [[nodiscard]] GameObject& object() const { return *spec_.object; }

  /// Whether it is in the simulation at all.
  [[nodiscard]] bool present() const { return present_; }
  void setPresent(bool present);
  [[nodiscard]] bool awake() const;

  [[nodiscard]] Pose pose() const;
  /// Keeps its velocity.
  void setPose(const Pose& pose);
  /// For a kinematic body: to be there after the next step.
  void driveTo(const Pose& pose);

  [[nodiscard]] Vec3 linearVelocity() const;
  [[nodiscard]] Vec3 angularVelocity() const;
  void setLinearVelocity(Vec3 velocity);
  void setAngularVelocity(Vec3 velocity);
  void applyImpulse(Vec3 impulse);
  /// For the next step.
  void applyForce(Vec3 force);
  void setPlanar(bool planar);

  /// Around each step. `stepsLeft` counts this one.
  void beforeStep(Vec3 gravity, float seconds, int stepsLeft);
  void afterStep(float seconds);

 private:
  void wake();
  void setVelocities(Vec3 linear, Vec3 angular);
  void place(const Pose& pose);

  BodyId id_;
  BodySpec spec_;
  btDiscreteDynamicsWorld& dynamics_;
  std::unique_ptr<btCollisionShape> shape_;
  std::unique_ptr<btRigidBody> rigid_;
  Vec3 force_{0};
  std::optional<Pose> target_;
  int stepsToTarget_ = 0;
  bool present_ = false;
};

/// Throws ScriptError, naming `what`, unless each part is finite and of a size that a simulation can hold.
Vec3 checked(Vec3 vector, const char* what);

}  // namespace testd::engine

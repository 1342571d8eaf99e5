#pragma once

#include <cstdint>
#include <utility>

#include "player_agent/engine/physics/shape.h"

namespace testd::engine {

class GameObject;

using BodyId = uint32_t;
inline constexpr BodyId noBody = 0xFFFFFFFF;

/// The values match the numbers in scene files.
enum class Motion { fixed, kinematic, dynamic };

struct BodySpec {
  Motion motion = Motion::dynamic;
  Shape shape;
  Pose pose;
  /// If this is zero or less, the mass is computed from the shape, at the density of water.
  float mass = 1;
  float friction = 0.5F;
  float restitution = 0;
  bool planar = false;
  bool sensor = false;
  size_t layer = 0;
  GameObject* object = nullptr;
};

/// One rigid body, which each physics library subclasses. Methods throw ScriptError for a vector or a pose
/// that is not finite, which would otherwise spread through the whole simulation.
class Body {
 public:
  Body(const Body&) = delete;
  Body& operator=(const Body&) = delete;
  virtual ~Body() = default;

  [[nodiscard]] BodyId id() const { return id_; }
  [[nodiscard]] Motion motion() const { return spec_.motion; }
  [[nodiscard]] const BodySpec& spec() const { return spec_; }
  [[nodiscard]] GameObject& object() const { return *spec_.object; }

  /// Whether the body takes part in the simulation.
  [[nodiscard]] bool present() const { return present_; }
  void setPresent(bool present) {
    if (std::exchange(present_, present) != present) presenceChanged();
  }
  [[nodiscard]] virtual bool awake() const = 0;

  [[nodiscard]] virtual Pose pose() const = 0;
  /// Moves the body, and keeps its velocity.
  void setPose(const Pose& pose);
  /// Makes a kinematic body reach `pose` during the next Physics::advance that takes a step.
  void driveTo(const Pose& pose);

  [[nodiscard]] virtual Vec3 linearVelocity() const = 0;
  [[nodiscard]] virtual Vec3 angularVelocity() const = 0;
  void setLinearVelocity(Vec3 velocity);
  void setAngularVelocity(Vec3 velocity);
  void applyImpulse(Vec3 impulse);
  /// Applies a force only during the next Physics::advance that takes a step.
  void applyForce(Vec3 force);
  void setPlanar(bool planar);

  /// Its backend calls these before and after each step. See Backend::advance.
  virtual void beforeStep(Vec3 gravity, float seconds, int stepsLeft) = 0;
  virtual void afterStep(float /*seconds*/) {}

 protected:
  explicit Body(BodySpec spec) : spec_(std::move(spec)) {}

  BodyId id_ = noBody;
  BodySpec spec_;

 private:
  // The arguments of these are finite. Only a dynamic body gets the last three.
  virtual void presenceChanged() = 0;
  virtual void moveTo(const Pose& pose) = 0;
  virtual void aimAt(const Pose& pose) = 0;
  virtual void changeLinearVelocity(Vec3 velocity) = 0;
  virtual void changeAngularVelocity(Vec3 velocity) = 0;
  virtual void addImpulse(Vec3 impulse) = 0;
  virtual void addForce(Vec3 force) = 0;
  virtual void planarChanged() = 0;

  bool present_ = false;
};

/// Returns `vector`. Throws ScriptError, naming `what`, if a component is not finite or is too large.
Vec3 checked(Vec3 vector, const char* what);

/// Returns `spec` with its numbers clamped to what a simulation can take. Throws ScriptError for its pose.
BodySpec checked(BodySpec spec);

}  // namespace testd::engine

#include "player_agent/engine/physics/body.h"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "player_agent/lua/sandbox.h"

namespace testd::engine {
namespace {

/// Clamps `value`. NaN becomes `least`.
float within(float value, float least, float most) { return value >= least ? std::min(value, most) : least; }

/// The orientation need not have a length of 1, but each library normalises it in its own way.
Pose checked(Pose pose) {
  const Quat& q = pose.orientation;
  engine::checked({q.x, q.y, std::abs(q.z) + std::abs(q.w)}, "an orientation");
  engine::checked(pose.position, "a position");
  if (glm::dot(q, q) < 1e-12F) pose.orientation = Pose().orientation;
  return pose;
}

}  // namespace

Vec3 checked(Vec3 vector, const char* what) {
  constexpr float largest = 1e9F;
  if (std::abs(vector.x) <= largest && std::abs(vector.y) <= largest && std::abs(vector.z) <= largest)
    return vector;
  throw ScriptError(
      fmt::format("physics cannot take {} of ({}, {}, {})", what, vector.x, vector.y, vector.z));
}

BodySpec checked(BodySpec spec) {
  constexpr float thinnest = 1e-3F;
  constexpr float widest = 1e5F;
  Shape& shape = spec.shape;
  for (int axis = 0; axis < 3; ++axis)
    shape.halfExtents[axis] = within(shape.halfExtents[axis], thinnest, widest);
  shape.radius = within(shape.radius, thinnest, widest);
  shape.halfHeight = within(shape.halfHeight, 0, widest);
  for (std::vector<Vec2>& outline : shape.outlines) {
    for (Vec2& point : outline) point = {within(point.x, -widest, widest), within(point.y, -widest, widest)};
  }
  spec.mass = spec.mass > 0 ? within(spec.mass, 1e-6F, 1e12F) : 0;
  spec.friction = within(spec.friction, 0, 1e4F);
  spec.restitution = within(spec.restitution, 0, 10);
  spec.pose = checked(spec.pose);
  return spec;
}

void Body::setPose(const Pose& pose) { moveTo(checked(pose)); }
void Body::driveTo(const Pose& pose) { aimAt(checked(pose)); }
void Body::setLinearVelocity(Vec3 velocity) { changeLinearVelocity(checked(velocity, "a velocity")); }
void Body::setAngularVelocity(Vec3 velocity) {
  changeAngularVelocity(checked(velocity, "an angular velocity"));
}

void Body::applyImpulse(Vec3 impulse) {
  checked(impulse, "an impulse");
  if (motion() == Motion::dynamic) addImpulse(impulse);
}

void Body::applyForce(Vec3 force) {
  checked(force, "a force");
  if (motion() == Motion::dynamic) addForce(force);
}

void Body::setPlanar(bool planar) {
  if (motion() != Motion::dynamic) return;
  spec_.planar = planar;
  planarChanged();
}

}  // namespace testd::engine

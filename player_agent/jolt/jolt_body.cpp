#include "player_agent/jolt/jolt_body.h"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

#include "player_agent/engine/physics/backend.h"
#include "player_agent/jolt/shapes.h"

namespace testd::engine {
namespace {

JPH::EAllowedDOFs freedomOf(const BodySpec& spec) {
  return spec.planar && spec.motion == Motion::dynamic ? JPH::EAllowedDOFs::Plane2D : JPH::EAllowedDOFs::All;
}

JPH::BodyCreationSettings settingsOf(const BodySpec& spec) {
  static_assert(static_cast<int>(JPH::EMotionType::Kinematic) == static_cast<int>(Motion::kinematic));
  const auto layer = static_cast<JPH::ObjectLayer>(2 * spec.layer + (spec.motion != Motion::fixed ? 1 : 0));
  JPH::BodyCreationSettings settings(joltShapeOf(spec), toJolt(spec.pose.position),
                                     toJolt(spec.pose.orientation),
                                     static_cast<JPH::EMotionType>(spec.motion), layer);
  settings.mFriction = spec.friction;
  settings.mRestitution = spec.restitution;
  settings.mIsSensor = spec.sensor;
  settings.mAllowedDOFs = freedomOf(spec);
  if (spec.motion == Motion::dynamic && spec.mass > 0) {
    settings.mOverrideMassProperties = JPH::EOverrideMassProperties::CalculateInertia;
    settings.mMassPropertiesOverride.mMass = spec.mass;
  }
  return settings;
}

}  // namespace

JoltBody::JoltBody(const BodySpec& spec, JPH::BodyInterface& bodies, std::vector<JoltBody*>& driven)
    : Body(spec), bodies_(bodies), driven_(driven), body_(*bodies.CreateBody(settingsOf(spec))) {
  id_ = body_.GetID().GetIndexAndSequenceNumber();
}

JoltBody::~JoltBody() {
  if (isDriven_) std::erase(driven_, this);
  if (present()) bodies_.RemoveBody(body_.GetID());
  bodies_.DestroyBody(JPH::BodyID(id_));
}

void JoltBody::presenceChanged() {
  present() ? bodies_.AddBody(body_.GetID(), activation()) : bodies_.RemoveBody(body_.GetID());
}

void JoltBody::moveTo(const Pose& pose) {
  target_.reset();
  bodies_.SetPositionAndRotation(body_.GetID(), toJolt(pose.position), toJolt(pose.orientation),
                                 activation());
}

void JoltBody::aimAt(const Pose& pose) {
  if (!canWake()) return;
  bodies_.MoveKinematic(body_.GetID(), toJolt(pose.position), toJolt(pose.orientation), Backend::stepSeconds);
  target_ = pose;
  markDriven();
}

void JoltBody::changeLinearVelocity(Vec3 velocity) {
  if (canWake()) bodies_.SetLinearVelocity(body_.GetID(), toJolt(velocity));
}

void JoltBody::changeAngularVelocity(Vec3 velocity) {
  if (canWake()) bodies_.SetAngularVelocity(body_.GetID(), toJolt(velocity));
}

void JoltBody::addImpulse(Vec3 impulse) {
  if (canWake()) bodies_.AddImpulse(body_.GetID(), toJolt(impulse));
}

void JoltBody::addForce(Vec3 force) {
  if (!canWake()) return;
  bodies_.AddForce(body_.GetID(), toJolt(force));
  markDriven();
}

void JoltBody::planarChanged() {
  JPH::MotionProperties& motion = *body_.GetMotionProperties();
  JPH::MassProperties mass = body_.GetShape()->GetMassProperties();
  mass.ScaleToMass(1 / motion.GetInverseMass());
  motion.SetMassProperties(freedomOf(spec_), mass);
  if (canWake()) bodies_.ActivateBody(body_.GetID());
}

void JoltBody::markDriven() {
  if (!std::exchange(isDriven_, true)) driven_.push_back(this);
}

void JoltBody::beforeStep(Vec3 /*gravity*/, float seconds, int stepsLeft) {
  if (repeatedForce_ && canWake()) bodies_.AddForce(body_.GetID(), *repeatedForce_);
  repeatedForce_.reset();
  if (stepsLeft > 1 && motion() == Motion::dynamic) repeatedForce_ = body_.GetAccumulatedForce();
  if (const auto target = std::exchange(target_, std::nullopt); target && stepsLeft > 1 && canWake()) {
    bodies_.MoveKinematic(body_.GetID(), toJolt(target->position), toJolt(target->orientation),
                          seconds * static_cast<float>(stepsLeft));
  }
  isDriven_ = stepsLeft > 1;
}

}  // namespace testd::engine

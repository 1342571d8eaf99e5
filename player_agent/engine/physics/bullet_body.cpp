#include "player_agent/engine/physics/bullet_body.h"

#include <btBulletDynamicsCommon.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

#include "player_agent/engine/physics/simulation.h"

namespace testd::engine {
namespace {

// Jolt's defaults.
constexpr float dampingPerSecond = 0.05F;
constexpr float fastest = 500;
constexpr float fastestSpin = 47.1239F;
constexpr float sleepSpeed = 0.03F;
constexpr float density = 1000;

constexpr float largestForce = 1e9F;

btVector3 toBullet(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 fromBullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }

Vec3 capped(Vec3 vector, float most) {
  const float length = glm::length(vector);
  return length > most ? vector * (most / length) : vector;
}

Pose normalised(const Pose& pose) { return {pose.position, glm::normalize(pose.orientation)}; }

std::unique_ptr<btCollisionShape> makeShape(const Shape& shape) {
  if (shape.form == Shape::Form::box) return std::make_unique<btBoxShape>(toBullet(shape.halfExtents));
  if (shape.form == Shape::Form::sphere || shape.halfHeight == 0)
    return std::make_unique<btSphereShape>(shape.radius);
  return std::make_unique<btCapsuleShape>(shape.radius, 2 * shape.halfHeight);
}

class BulletBody final : public Body {
 public:
  BulletBody(BodyId id, const BodySpec& spec, Simulation& simulation)
      : Body(spec), simulation_(simulation), shape_(makeShape(spec.shape)) {
    id_ = id;
    if (spec_.mass <= 0) spec_.mass = std::clamp(density * spec.shape.volume(), 1e-6F, 1e12F);
    const float mass = motion() == Motion::dynamic ? spec_.mass : 0;
    btRigidBody::btRigidBodyConstructionInfo info(mass, nullptr, shape_.get(),
                                                  toBullet(spec_.shape.inertia() * mass));
    // Bullet multiplies the frictions of two bodies, whereas Jolt uses the square root of that product.
    info.m_friction = std::sqrt(spec_.friction);
    info.m_restitution = spec_.restitution;
    info.m_linearSleepingThreshold = sleepSpeed;
    info.m_angularSleepingThreshold = sleepSpeed / spec_.shape.reach();
    rigid_ = std::make_unique<btRigidBody>(info);
    rigid_->setUserPointer(static_cast<Body*>(this));
    // This also clears the default flag for gyroscopic force. Gravity is applied in beforeStep.
    rigid_->setFlags(BT_DISABLE_WORLD_GRAVITY);
    int flags =
        motion() == Motion::kinematic ? btCollisionObject::CF_KINEMATIC_OBJECT : rigid_->getCollisionFlags();
    if (spec_.sensor) flags |= btCollisionObject::CF_NO_CONTACT_RESPONSE;
    rigid_->setCollisionFlags(flags);
    place(normalised(spec_.pose));
    setPlanar(spec_.planar);
  }

  ~BulletBody() override {
    if (present()) simulation_.dynamics().removeRigidBody(rigid_.get());
    simulation_.forget(*this);
  }

  [[nodiscard]] bool awake() const override {
    return present() && motion() != Motion::fixed && rigid_->isActive();
  }

  [[nodiscard]] Pose pose() const override {
    const btQuaternion q = rigid_->getOrientation();
    return {fromBullet(rigid_->getWorldTransform().getOrigin()), Quat(q.w(), q.x(), q.y(), q.z())};
  }

  [[nodiscard]] Vec3 linearVelocity() const override { return fromBullet(rigid_->getLinearVelocity()); }
  [[nodiscard]] Vec3 angularVelocity() const override { return fromBullet(rigid_->getAngularVelocity()); }

  void beforeStep(Vec3 gravity, float seconds, int stepsLeft) override {
    if (!awake()) return;
    if (motion() == Motion::dynamic) {
      // Jolt damps after it accelerates, and linearly; Bullet would do neither.
      const float kept = 1 - dampingPerSecond * seconds;
      const Vec3 acceleration =
          gravity + (stepsLeft > 1 ? force_ : std::exchange(force_, Vec3(0))) / spec_.mass;
      setVelocities((linearVelocity() + acceleration * seconds) * kept, angularVelocity() * kept);
    } else if (target_) {
      stepsToTarget_ = stepsLeft;
      const float time = seconds * static_cast<float>(stepsLeft);
      Quat turn = target_->orientation * glm::conjugate(spec_.pose.orientation);
      if (turn.w < 0) turn = -turn;
      const Vec3 axis(turn.x, turn.y, turn.z);
      const float sine = glm::length(axis);
      const Vec3 spin = sine > 1e-7F ? axis * (2 * std::atan2(sine, turn.w) / (sine * time)) : Vec3(0);
      setVelocities((target_->position - spec_.pose.position) / time, spin);
    }
  }

  void afterStep(float seconds) override {
    if (motion() != Motion::kinematic || !awake()) return;
    if (target_ && stepsToTarget_ <= 1) return place(*target_);
    Pose next{spec_.pose.position + linearVelocity() * seconds, spec_.pose.orientation};
    const float turned = glm::length(angularVelocity()) * seconds;
    if (turned > 0)
      next.orientation = glm::angleAxis(turned, glm::normalize(angularVelocity())) * next.orientation;
    place(next);
  }

 private:
  void presenceChanged() override {
    if (!present()) return simulation_.dynamics().removeRigidBody(rigid_.get());
    simulation_.dynamics().addRigidBody(rigid_.get());
    wake();
  }

  void moveTo(const Pose& pose) override {
    place(normalised(pose));
    target_.reset();
    wake();
    if (!present()) return;
    // Drop the cached contact points, which belong to the old position.
    btDiscreteDynamicsWorld& dynamics = simulation_.dynamics();
    dynamics.getPairCache()->cleanProxyFromPairs(rigid_->getBroadphaseHandle(), dynamics.getDispatcher());
  }

  void aimAt(const Pose& pose) override {
    target_ = normalised(pose);
    if (target_->position != spec_.pose.position || target_->orientation != spec_.pose.orientation) wake();
  }

  void changeLinearVelocity(Vec3 velocity) override {
    setVelocities(velocity, angularVelocity());
    if (velocity != Vec3(0)) wake();
  }

  void changeAngularVelocity(Vec3 velocity) override {
    setVelocities(linearVelocity(), velocity);
    if (velocity != Vec3(0)) wake();
  }

  void addImpulse(Vec3 impulse) override {
    setVelocities(linearVelocity() + impulse / spec_.mass, angularVelocity());
    wake();
  }

  void addForce(Vec3 force) override {
    force_ = capped(force_ + force, largestForce);
    wake();
  }

  void planarChanged() override {
    rigid_->setLinearFactor(btVector3(1, 1, spec_.planar ? 0 : 1));
    rigid_->setAngularFactor(spec_.planar ? btVector3(0, 0, 1) : btVector3(1, 1, 1));
    setVelocities(linearVelocity(), angularVelocity());
  }

  void wake() {
    if (motion() != Motion::fixed) rigid_->activate(true);
  }

  void setVelocities(Vec3 linear, Vec3 angular) {
    if (motion() == Motion::fixed) return;
    rigid_->setLinearVelocity(toBullet(capped(linear, fastest)) * rigid_->getLinearFactor());
    rigid_->setAngularVelocity(toBullet(capped(angular, fastestSpin)) * rigid_->getAngularFactor());
  }

  void place(const Pose& pose) {
    spec_.pose = pose;
    const Quat& q = pose.orientation;
    const btTransform transform(btQuaternion(q.x, q.y, q.z, q.w), toBullet(pose.position));
    rigid_->setWorldTransform(transform);
    rigid_->setCenterOfMassTransform(transform);
    if (present()) simulation_.dynamics().updateSingleAabb(rigid_.get());
  }

  Simulation& simulation_;
  std::unique_ptr<btCollisionShape> shape_;
  std::unique_ptr<btRigidBody> rigid_;
  Vec3 force_{0};
  std::optional<Pose> target_;
  int stepsToTarget_ = 0;
};

}  // namespace

std::unique_ptr<Body> makeBulletBody(BodyId id, const BodySpec& spec, Simulation& simulation) {
  return std::make_unique<BulletBody>(id, spec, simulation);
}

}  // namespace testd::engine

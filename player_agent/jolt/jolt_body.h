#pragma once

#include <Jolt/Jolt.h>
#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Body/BodyInterface.h>

#include <optional>
#include <vector>

#include "player_agent/engine/physics/body.h"
#include "player_agent/jolt/convert.h"

namespace testd::engine {

/// A layer of Jolt's holds the index of the game's layer, and in its lowest bit whether the body can move.
inline bool canMove(JPH::ObjectLayer layer) { return (layer & 1U) != 0; }
inline size_t gameLayerOf(JPH::ObjectLayer layer) { return layer >> 1U; }

class JoltBody final : public Body {
 public:
  /// The body lists itself in `driven` while it has a force or a target for the next steps.
  JoltBody(const BodySpec& spec, JPH::BodyInterface& bodies, std::vector<JoltBody*>& driven);
  ~JoltBody() override;

  [[nodiscard]] bool awake() const override { return body_.IsActive(); }
  [[nodiscard]] Pose pose() const override {
    return {fromJolt(body_.GetPosition()), fromJolt(body_.GetRotation())};
  }
  [[nodiscard]] Vec3 linearVelocity() const override { return fromJolt(body_.GetLinearVelocity()); }
  [[nodiscard]] Vec3 angularVelocity() const override { return fromJolt(body_.GetAngularVelocity()); }

  void beforeStep(Vec3 gravity, float seconds, int stepsLeft) override;

 private:
  void presenceChanged() override;
  void moveTo(const Pose& pose) override;
  void aimAt(const Pose& pose) override;
  void changeLinearVelocity(Vec3 velocity) override;
  void changeAngularVelocity(Vec3 velocity) override;
  void addImpulse(Vec3 impulse) override;
  void addForce(Vec3 force) override;
  void planarChanged() override;

  /// Waking a body that is not in the world would corrupt Jolt's broad phase.
  [[nodiscard]] bool canWake() const { return present() && motion() != Motion::fixed; }
  [[nodiscard]] JPH::EActivation activation() const {
    return canWake() ? JPH::EActivation::Activate : JPH::EActivation::DontActivate;
  }
  void markDriven();

  JPH::BodyInterface& bodies_;
  std::vector<JoltBody*>& driven_;
  JPH::Body& body_;
  bool isDriven_ = false;
  /// Jolt clears a force after each step, so the later steps of one advance are given this again.
  std::optional<JPH::Vec3> repeatedForce_;
  std::optional<Pose> target_;
};

}  // namespace testd::engine

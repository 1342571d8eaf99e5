#include "player_agent/engine/components/transform.h"

#include <glm/gtc/quaternion.hpp>

#include <utility>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/world/game_object.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {
namespace {

/// Divides `value` by `scale`. An axis with a scale of zero cannot be inverted, and is left unchanged.
Vec3 unscaled(Vec3 value, Vec3 scale) {
  for (int axis = 0; axis < 3; ++axis) {
    if (scale[axis] != 0) value[axis] /= scale[axis];
  }
  return value;
}

}  // namespace

const Transform* Transform::parent() const {
  const GameObject* above = object().parent();
  return above != nullptr ? above->transform() : nullptr;
}

Transform::Placement Transform::inWorld() const {
  if (parent() == nullptr) return local;
  // This goes down from the nearest cached placement, in a loop, because a scene's depth has no limit.
  std::vector<const Transform*> chain;
  const Transform* known = this;
  for (; known != nullptr && !known->cached_; known = known->parent()) chain.push_back(known);
  Placement placed = known != nullptr ? known->cached_.value_or(Placement()) : Placement();
  const bool caches = world().runtime().cachesPlacements;
  for (auto each = chain.rbegin(); each != chain.rend(); ++each) {
    const Placement& step = (*each)->local;
    placed.position += placed.orientation * (placed.scale * step.position);
    placed.orientation *= step.orientation;
    placed.scale *= step.scale;
    if (caches) (*each)->cachePlacement(placed);
  }
  return placed;
}

void Transform::cachePlacement(const Placement& placement) const {
  if (const Transform* above = parent()) {
    above->dependents_.push_back(this);
    dependentIndex_ = above->dependents_.size() - 1;
    dependsOn_ = above;
  }
  cached_ = placement;
}

void Transform::forgetPlacement() const {
  if (!cached_) return;
  if (dependsOn_ != nullptr) {
    std::vector<const Transform*>& siblings = dependsOn_->dependents_;
    siblings.back()->dependentIndex_ = dependentIndex_;
    siblings[dependentIndex_] = siblings.back();
    siblings.pop_back();
    dependsOn_ = nullptr;
  }
  // This walks down to each dependent and back up again, so it needs neither recursion nor memory.
  for (const Transform* each = this; each != nullptr;) {
    if (each->dependents_.empty()) {
      each->cached_.reset();
      each = std::exchange(each->dependsOn_, nullptr);
    } else {
      const Transform* below = each->dependents_.back();
      each->dependents_.pop_back();
      each = below;
    }
  }
}

void Transform::setWorldPosition(Vec3 position) {
  editLocal().position = position;
  if (parent() == nullptr) return;
  const Placement above = parent()->inWorld();
  local.position = unscaled(glm::conjugate(above.orientation) * (position - above.position), above.scale);
}

void Transform::setWorldOrientation(Quat orientation) {
  editLocal().orientation =
      parent() != nullptr ? glm::conjugate(parent()->inWorld().orientation) * orientation : orientation;
}

void Transform::setWorldPose(const Pose& pose) {
  setWorldPosition(pose.position);
  setWorldOrientation(pose.orientation);
}

void Transform::setWorldPlacement(const Placement& placement) {
  setWorldPose(placement);
  editLocal().scale =
      parent() != nullptr ? unscaled(placement.scale, parent()->inWorld().scale) : placement.scale;
}

void Transform::teleport(const Pose& pose) {
  setWorldPose({pose.position, normalised(pose.orientation)});
  for (const GameObject* each : object().subtree()) {
    if (auto* body = each->find<RigidBody>()) body->snapToTransform();
  }
}

Value Transform::get(std::string_view property) const {
  if (property == "position") return local.position;
  if (property == "orientation") return local.orientation;
  if (property == "scale") return local.scale;
  if (property == "static") return isStatic;
  return Component::get(property);
}

void Transform::set(std::string_view property, Value value) {
  if (property == "position") {
    editLocal().position = std::get<Vec3>(value);
  } else if (property == "orientation") {
    editLocal().orientation = normalised(std::get<Quat>(value));
  } else if (property == "scale") {
    editLocal().scale = std::get<Vec3>(value);
  } else if (property == "static") {
    isStatic = std::get<bool>(value);
  } else {
    Component::set(property, std::move(value));
  }
}

}  // namespace testd::engine

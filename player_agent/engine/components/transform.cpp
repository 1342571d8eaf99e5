#include "player_agent/engine/components/transform.h"

#include <glm/gtc/quaternion.hpp>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/world/game_object.h"

namespace testd::engine {
namespace {

/// An axis that a parent has scaled to nothing cannot be undone, and is left as it is.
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
  // From the root down, in a loop: a scene's depth has no limit.
  std::vector<const Transform*> chain;
  for (const Transform* each = this; each != nullptr; each = each->parent()) chain.push_back(each);
  Placement placed;
  for (auto each = chain.rbegin(); each != chain.rend(); ++each) {
    const Placement& step = (*each)->local;
    placed.position += placed.orientation * (placed.scale * step.position);
    placed.orientation *= step.orientation;
    placed.scale *= step.scale;
  }
  return placed;
}

void Transform::setWorldPosition(Vec3 position) {
  local.position = position;
  if (parent() == nullptr) return;
  const Placement above = parent()->inWorld();
  local.position = unscaled(glm::conjugate(above.orientation) * (position - above.position), above.scale);
}

void Transform::setWorldOrientation(Quat orientation) {
  local.orientation =
      parent() != nullptr ? glm::conjugate(parent()->inWorld().orientation) * orientation : orientation;
}

void Transform::setWorldPose(const Pose& pose) {
  setWorldPosition(pose.position);
  setWorldOrientation(pose.orientation);
}

void Transform::setWorldPlacement(const Placement& placement) {
  setWorldPose(placement);
  local.scale = parent() != nullptr ? unscaled(placement.scale, parent()->inWorld().scale) : placement.scale;
}

void Transform::teleport(const Pose& pose) {
  setWorldPose(pose);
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
    local.position = std::get<Vec3>(value);
  } else if (property == "orientation") {
    local.orientation = std::get<Quat>(value);
  } else if (property == "scale") {
    local.scale = std::get<Vec3>(value);
  } else if (property == "static") {
    isStatic = std::get<bool>(value);
  } else {
    Component::set(property, std::move(value));
  }
}

}  // namespace testd::engine

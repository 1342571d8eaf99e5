#include "player_agent/engine/components/followers.h"

#include <glm/gtc/quaternion.hpp>

#include <cmath>

#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/presentation/render.h"

namespace testd::engine {

void Camera::set(std::string_view property, Value value) {
  Component::set(property, std::move(value));
  if (property == "projectionMode" || property == "fitMode" || property == "orthoSize" ||
      property.starts_with("design"))
    world().system<RenderCamera>().orthographic = getAs<int>("projectionMode") == 1;
}

void Camera::loaded() {
  mount_ = &world().system<RenderWorld>().root().createChild();
  mount_->yawAxis = Vec3(0, 1, 0);
  world().system<RenderCamera>().mount = mount_;
  set("projectionMode", get("projectionMode"));
}

void Camera::release() {
  auto* camera = world().findSystem<RenderCamera>();
  if (camera == nullptr || mount_ == nullptr) return;
  camera->mount = nullptr;
  if (getAs<int>("projectionMode") != 0) camera->orthographic = false;
}

void Camera::update(double dt) {
  if (mount_ == nullptr) return;
  Vec3& eye = mount_->local.position;
  const GameObject* target = world().objects().find(getAs<std::string>("followTarget"));
  if (target != nullptr && target->transform() != nullptr) {
    const Vec3 to = target->transform()->inWorld().position + getAs<Vec3>("followOffset");
    const double damping = number("followDamping");
    if (dt > 0) eye = blend(eye, Vec3(to.x, to.y, eye.z), damping > 1e-5 ? 1 - std::exp(-dt / damping) : 1);
    lookedAt_ = eye - Vec3(0, 0, 1);
  } else {
    const Transform::Placement own = object().transform()->inWorld();
    const auto beside = [&](Vec3 offset) { return own.position + own.orientation * (own.scale * offset); };
    eye = blend(eye, beside({0, 1, -85}), dt);
    lookedAt_ = blend(lookedAt_, beside({0, 1, 1}), dt);
  }
  mount_->lookAt(lookedAt_, RenderNode::Space::world, Vec3(0, 0, -1));
}

void BoneAttach::update(double /*dt*/) {
  if (warned_ || getAs<std::string>("bone").empty()) return;
  warned_ = true;
  world().warn(
      "'" + object().id() +
      "' is attached to a bone, but stays where it is: the headless player poses no skeleton. To test "
      "where it goes, run on Orkige's own player with --stock-player");
}

}  // namespace testd::engine

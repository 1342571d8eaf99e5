#include "player_agent/engine/components/followers.h"

#include <cmath>

#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/presentation/render.h"

namespace testd::engine {

void Camera::set(std::string_view property, Value value) {
  Component::set(property, std::move(value));
  if (property == "projectionMode") loaded();
}

void Camera::loaded() { world().system<RenderCamera>().orthographic = getAs<int>("projectionMode") == 1; }

void Camera::update(double dt) {
  const GameObject* target = world().objects().find(getAs<std::string>("followTarget"));
  if (target == nullptr || target->transform() == nullptr) return;
  Vec3& eye = world().system<RenderCamera>().node.local.position;
  const Vec3 to = target->transform()->inWorld().position + getAs<Vec3>("followOffset");
  const auto damping = getAs<double>("followDamping");
  eye = blend(eye, Vec3(to.x, to.y, eye.z), damping > 0 ? 1 - std::exp(-dt / damping) : 1);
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

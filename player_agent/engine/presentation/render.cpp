#include "player_agent/engine/presentation/render.h"

#include <glm/gtc/quaternion.hpp>

#include "player_agent/engine/game/game_data.h"
#include "proto/base/text.h"
#include "proto/results/screen.h"

namespace testd::engine {
namespace {

constexpr float tiny = 1e-12F;

bool hasDirection(Vec3 vector) { return glm::dot(vector, vector) > tiny; }

/// The shortest rotation from one unit vector to another.
Quat arc(Vec3 from, Vec3 to) {
  const float w = 1 + glm::dot(from, to);
  if (w > 1e-6F) return glm::normalize(Quat(w, glm::cross(from, to)));
  // The vectors are opposite, so rotate by 180 degrees, about the vertical axis if possible.
  const Vec3 level = Vec3(0, 1, 0) - from * from.y;
  return {0, hasDirection(level) ? glm::normalize(level) : Vec3(1, 0, 0)};
}

}  // namespace

RenderNode& RenderNode::createChild() {
  RenderNode& child = world_.system<RenderWorld>().add(this);
  ++childCount_;
  return child;
}

RenderNode::Placement RenderNode::inWorld() const {
  Placement placed = local;
  for (const RenderNode* above = parent_; above != nullptr; above = above->parent_) {
    placed.position =
        above->local.position + above->local.orientation * (above->local.scale * placed.position);
    placed.orientation = above->local.orientation * placed.orientation;
    placed.scale *= above->local.scale;
  }
  return placed;
}

void RenderNode::translate(Vec3 offset, Space space) {
  if (space == Space::local) offset = local.orientation * offset;
  if (space == Space::world) {
    const Placement above = frame();
    offset = glm::inverse(above.orientation) * offset / above.scale;
  }
  local.position += offset;
}

void RenderNode::setDirection(Vec3 direction, Space space, Vec3 forward) {
  if (!hasDirection(direction) || !hasDirection(forward)) return;
  const Quat above = frame().orientation;
  const Quat now = above * local.orientation;
  forward = glm::normalize(forward);
  direction = glm::normalize(direction);
  if (space != Space::world) direction = (space == Space::local ? now : above) * direction;

  Quat turned = arc(now * forward, direction) * now;
  if (yawAxis && hasDirection(glm::cross(direction, *yawAxis))) {
    turned = glm::quatLookAtRH(direction, glm::normalize(*yawAxis)) * arc(forward, Vec3(0, 0, -1));
  }
  local.orientation = glm::normalize(glm::inverse(above) * turned);
}

void RenderNode::lookAt(Vec3 point, Space space, Vec3 forward) {
  if (space != Space::local) point -= space == Space::world ? inWorld().position : local.position;
  setDirection(point, space, forward);
}

RenderNode& RenderWorld::add(RenderNode* parent) {
  checkRoom(nodes_.size(), "render nodes");
  return *nodes_.emplace_back(std::make_shared<RenderNode>(world(), parent));
}

void RenderWorld::release() {
  for (const auto& node : nodes_) node->retire();
}

RenderCamera::RenderCamera(World& world)
    : System(world), node(world.system<RenderWorld>().root().createChild()) {
  node.local.position = {0, 2.5F, 9};
  node.yawAxis = Vec3(0, 1, 0);
}

void Window::fitScreen() {
  const StringMap& screen = world().screen;
  contentScale = parseScale(lookup(screen, "scale", "1"));
  insets = parseSafeArea(lookup(screen, "safeArea", "0:0:0:0"));
  width = 1280;
  height = 720;
  const std::string size =
      lowercase(lookup(screen, "window", world().game().environment("ORKIGE_WINDOW_SIZE")));
  const auto parts = split(size, 'x');
  if (parts.size() != 2) return;
  const int64_t across = parseInteger(parts[0]).value_or(0);
  const int64_t down = parseInteger(parts[1]).value_or(0);
  if (std::min(across, down) <= 0 || std::max(across, down) > INT32_MAX) return;
  width = static_cast<int>(across);
  height = static_cast<int>(down);
}

}  // namespace testd::engine

#include "player_agent/engine/explore/lost_bodies.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <glm/gtc/quaternion.hpp>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/physics/body.h"
#include "player_agent/engine/physics/physics.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/text.h"

namespace testd::engine::explore {
namespace {

/// A body is lost once it has been outside for this long, and is this far away.
constexpr double lostSeconds = 10;
constexpr float lostDistance = 20;

Vec3 extentOf(const Body& body) {
  const Shape& shape = body.spec().shape;
  if (shape.form == Shape::Form::box) {
    const glm::mat3 turn = glm::mat3_cast(body.pose().orientation);
    return glm::mat3(glm::abs(turn[0]), glm::abs(turn[1]), glm::abs(turn[2])) * shape.halfExtents;
  }
  float reach = shape.radius + (shape.form == Shape::Form::capsule ? shape.halfHeight : 0);
  for (const std::vector<Vec2>& outline : shape.outlines) {
    for (const Vec2 point : outline) reach = std::max(reach, glm::length(point));
  }
  return Vec3(reach);
}

bool isFalling(World& world, const Body& body) {
  const Vec3 gravity = world.physics().gravity;
  const Vec3 velocity = body.linearVelocity();
  return glm::dot(velocity, gravity) > 0.5F * glm::length(velocity) * glm::length(gravity);
}

}  // namespace

bool isScripted(const GameObject& object) {
  return object.find<Script>() != nullptr || (object.parent() != nullptr && isScripted(*object.parent()));
}

void LostBodies::include(std::optional<Box>& box, const Box& more) {
  box = box ? Box{glm::min(box->low, more.low), glm::max(box->high, more.high)} : more;
}

void LostBodies::measure(World& world) {
  level_.reset();
  world.objects().forEach([&](const GameObject& object) {
    const auto* rigid = object.find<RigidBody>();
    const Body* body = rigid != nullptr ? rigid->body() : nullptr;
    if (body == nullptr || body->motion() != Motion::fixed) return;
    include(level_, {body->pose().position - extentOf(*body), body->pose().position + extentOf(*body)});
  });
  if (level_ && starts_) include(level_, *starts_);
  measuredScene_ = level_ ? world.sceneSerial : 0;
}

float LostBodies::distanceTo(Vec3 position, float margin) const {
  return level_ ? glm::distance(position, glm::clamp(position, level_->low - margin, level_->high + margin))
                : 0;
}

Symptom LostBodies::symptomOf(World& world, const GameObject& object, bool isNoticed) const {
  const Body& body = *object.find<RigidBody>()->body();
  const Vec3 position = body.pose().position;
  const Box level = level_.value_or(Box());
  const Vec3 beyond = position - glm::clamp(position, level.low, level.high);
  // Whatever leaves to the side falls too, so height comes first.
  const int axis = beyond.y < -usualMargin            ? 1
                   : std::abs(beyond.x) > usualMargin ? 0
                   : std::abs(beyond.z) > usualMargin ? 2
                                                      : 1;
  const bool isBelow = beyond[axis] < 0;
  const float edge =
      isBelow ? std::ceil(level.low[axis] - usualMargin) : std::floor(level.high[axis] + usualMargin);
  const std::string id = luaString(object.id());
  const bool falls = isFalling(world, body);

  return {"lost-body", withoutNumbers(object.id()),
          fmt::format("{} {} the level, and is not back after {} seconds{}", id,
                      falls ? "falls out of" : "drifts out of", lostSeconds,
                      isNoticed && isScripted(object) ? ", though the game may have noticed" : ""),
          fmt::format("function()\n"
                      "    local object = world.get({0})\n"
                      "    return not object or not object:isActiveInHierarchy()\n"
                      "        or world.getTransform({0}):getWorldPosition().{1} {2} {3}\n"
                      "end",
                      id, "xyz"[axis], isBelow ? '>' : '<', edge),
          falls && !isNoticed && isScripted(object)};
}

void LostBodies::look(World& world, uint64_t state, Symptoms& symptoms) {
  if (measuredScene_ != world.sceneSerial) {
    tracks_.clear();
    starts_.reset();
    // After a replay the bodies may be anywhere, so only a look at the first scene's start tells where they
    // began.
    if (world.frame() == 1)
      world.physics().forEachDynamic([&](const Body& body) {
        include(starts_, {body.pose().position, body.pose().position});
      });
    measure(world);
  }
  bool isMeasured = false;
  world.physics().forEachDynamic([&](const Body& body) {
    const GameObject& object = body.object();
    const Vec3 position = body.pose().position;
    // The game may have built more of its level.
    if (!isInside(position) && !std::exchange(isMeasured, true)) measure(world);
    Track& track = tracks_.try_emplace(object.serial(), Track{state}).first->second;
    if (distanceTo(position, 0) == 0) track.state = state;
    if (isInside(position)) return track.leftAt.reset();
    if (!track.leftAt) symptoms.push_back({"strays", withoutNumbers(object.id()), "", "", false});
    // A body that the player steers away could be steered back.
    if (!track.leftAt || (!isFalling(world, body) && !world.devices().held().empty()))
      track.leftAt = world.time();
    const bool isLost =
        world.time() - track.leftAt.value_or(0) >= lostSeconds && distanceTo(position) > lostDistance;
    if (isLost && !std::exchange(track.isReported, true))
      symptoms.push_back(symptomOf(world, object, track.state != state));
  });
}

}  // namespace testd::engine::explore

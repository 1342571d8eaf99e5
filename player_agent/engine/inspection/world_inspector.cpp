#include "player_agent/engine/inspection/world_inspector.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <lua.hpp>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/inspection/quick_hash.h"
#include "player_agent/engine/physics/body.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/overloaded.h"

namespace testd::engine {
namespace {

std::array<float, 3> partsOf(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

void describeBody(const RigidBody& rigid, ObjectState& state) {
  BodySpec spec;
  try {
    spec = rigid.spec();
  } catch (const ScriptError&) {
    // The component itself reports this error when it starts.
    return;
  }
  Shape& shape = spec.shape;
  // A trace shows an outline as a box around it.
  if (shape.form == Shape::Form::outline) shape.form = Shape::Form::box;
  if (!shape.outlines.empty()) shape.halfExtents.x = shape.halfExtents.y = 0;
  for (const std::vector<Vec2>& outline : shape.outlines) {
    for (const Vec2 point : outline)
      shape.halfExtents = glm::max(shape.halfExtents, Vec3(glm::abs(point), 0));
  }
  state.body = static_cast<ObjectState::Body>(static_cast<int>(spec.motion) + 1);
  state.shape = static_cast<ObjectState::Shape>(static_cast<int>(shape.form) + 1);
  state.sensor = spec.sensor;
  state.size = partsOf(shape.form == Shape::Form::box ? shape.halfExtents : Vec3(shape.radius));
  if (shape.form == Shape::Form::capsule) state.size[1] += shape.halfHeight;
  if (const Body* body = rigid.body()) state.velocity = partsOf(body->linearVelocity());
}

ObjectState stateOf(const GameObject& object) {
  ObjectState state{.active = object.activeInHierarchy()};
  if (object.transform() == nullptr) return state;
  const Transform::Placement place = object.transform()->inWorld();
  const Quat& turn = place.orientation;
  state.position = partsOf(place.position);
  state.rotation = {turn.x, turn.y, turn.z, turn.w};
  state.scale = partsOf(place.scale);
  if (const auto* rigid = object.find<RigidBody>()) describeBody(*rigid, state);
  return state;
}

}  // namespace

WorldInspector::~WorldInspector() { world_.journal = nullptr; }

Glance WorldInspector::glance() {
  // The hashes are summed, because the order of objects and of keys differs between processes.
  Glance glance{quickHash(world_.gameState, static_cast<uint64_t>(world_.level)), world_.objects().size()};
  world_.objects().forEach([&](const GameObject& object) {
    const uint64_t seed = object.serial() * 2 + (object.activeSelf() ? 1 : 0);
    glance.hash +=
        object.transform() != nullptr ? quickHashOf(object.transform()->local, seed) : quickHash("", seed);
  });
  lua_State* lua = world_.runtime().lua();
  world_.shared.push(lua);
  glanceAtTable(lua, glance);
  lua_pop(lua, 1);
  return glance;
}

const std::vector<std::string>& WorldInspector::input() { return world_.devices().held(); }

void WorldInspector::describe(TraceFrame& frame) {
  world_.journal = &journal_;
  frame.contacts = std::exchange(journal_.contacts, {});
  frame.events = std::exchange(journal_.events, {});
  frame.actions = world_.actions().held();
  world_.objects().forEach([&](const GameObject& object) { frame.objects[object.id()] = stateOf(object); });

  const auto spell = Overloaded{[](const std::string& text) { return luaString(text); },
                                [](auto plain) { return fmt::format("{}", plain); }};
  if (!world_.gameState.empty()) frame.values["game.state"] = luaString(world_.gameState);
  if (world_.level != 0) frame.values["level"] = spell(world_.level);
  for (const auto& [key, value] : world_.saved) frame.values["save." + key] = std::visit(spell, value);
  lua_State* lua = world_.runtime().lua();
  world_.shared.push(lua);
  describeTable(lua, "shared", frame.values);
  lua_pop(lua, 1);
}

}  // namespace testd::engine

#include "player_agent/engine/inspection/world_inspector.h"

#include <fmt/core.h>
#include <glm/common.hpp>
#include <lua.hpp>

#include <unordered_map>
#include <utility>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/inspection/component_mirror.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/inspection/overlaps.h"
#include "player_agent/engine/inspection/quick_hash.h"
#include "player_agent/engine/inspection/widget_states.h"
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

ObjectState stateOf(const GameObject& object, const RigidBody* rigid) {
  ObjectState state{.active = object.activeInHierarchy()};
  if (object.transform() == nullptr) return state;
  const Transform::Placement place = object.transform()->inWorld();
  const Quat& turn = place.orientation;
  state.position = partsOf(place.position);
  state.rotation = {turn.x, turn.y, turn.z, turn.w};
  state.scale = partsOf(place.scale);
  if (rigid != nullptr) describeBody(*rigid, state);
  return state;
}

TableMirror::Changes otherValuesOf(const World& world) {
  const auto spell = Overloaded{[](const std::string& text) { return luaString(text); },
                                [](auto plain) { return fmt::format("{}", plain); }};
  TableMirror::Changes values;
  if (!world.gameState.empty()) values["game.state"] = luaString(world.gameState);
  if (world.level != 0 || !world.game().levels().empty()) values["level"] = spell(world.level);
  for (const auto& [key, value] : world.saved) values["save." + key] = std::visit(spell, value);
  return values;
}

}  // namespace

struct WorldInspector::Shown {
  struct Object {
    std::string id;
    std::optional<ObjectState> state;
    uint64_t round = 0;
    /// Its components other than the transform, each with its serial.
    std::vector<std::pair<uint64_t, ComponentMirror>> parts;
    /// Points to its body's component, while that is among `parts`.
    const RigidBody* rigid = nullptr;
  };

  void updateParts(Object& known, const GameObject& object, TraceFrame& frame) {
    size_t count = 0;
    for (const auto& component : object.components()) {
      if (component.get() == object.transform()) continue;
      if (count == known.parts.size() || known.parts[count].first != component->serial()) {
        dropParts(known, count, frame);
        known.parts.emplace_back(component->serial(), ComponentMirror(*component));
        known.rigid = object.find<RigidBody>();
      }
      known.parts[count++].second.update(*component, visits, frame.fields);
    }
    if (count == known.parts.size()) return;
    dropParts(known, count, frame);
    known.rigid = object.find<RigidBody>();
  }

  static void dropParts(Object& known, size_t kept, TraceFrame& frame) {
    for (; known.parts.size() > kept; known.parts.pop_back()) known.parts.back().second.clear(frame.fields);
  }

  /// Adds the removal of each object that this round has not seen.
  void sweep(TraceFrame& frame) {
    for (auto each = objects.begin(); each != objects.end();) {
      const bool isGone = each->second.round != round;
      if (isGone) frame.objects.try_emplace(each->second.id);
      if (isGone) dropParts(each->second, 0, frame);
      each = isGone ? objects.erase(each) : std::next(each);
    }
  }

  /// The keys of `objects` are serials of this world.
  std::weak_ptr<World> world;
  std::unordered_map<uint64_t, Object> objects;
  uint64_t round = 0;
  TableMirror::Visits visits;
  TableMirror shared{"shared"};
  TableMirror::Changes otherValues;
  NameMap<std::optional<WidgetState>> widgets;
  OverlapFinder overlaps;
};

WorldInspector::WorldInspector(World& world) : world_(share(world)) {}

WorldInspector::~WorldInspector() { world_->journal = nullptr; }

void WorldInspector::follow(World& world) {
  if (&world == world_.get()) return;
  world.journal = std::exchange(world_->journal, nullptr);
  world_ = share(world);
}

Glance WorldInspector::glance() {
  // The hashes are summed, because the order of objects and of keys differs between processes.
  Glance glance{quickHash(world_->gameState, static_cast<uint64_t>(world_->level)), world_->objects().size()};
  world_->objects().forEach([&](const GameObject& object) {
    const uint64_t seed = object.serial() * 2 + (object.activeSelf() ? 1 : 0);
    glance.hash +=
        object.transform() != nullptr ? quickHashOf(object.transform()->local, seed) : quickHash("", seed);
  });
  lua_State* lua = world_->runtime().lua();
  world_->shared.push(lua);
  glanceAtTable(lua, glance);
  lua_pop(lua, 1);
  return glance;
}

const std::vector<std::string>& WorldInspector::input() { return world_->devices().held(); }

void WorldInspector::describe(TraceFrame& frame) {
  frame.whole = true;
  describeChanges(frame);
}

void WorldInspector::describeObjects(TraceFrame& frame) {
  Shown& shown = *shown_;
  ++shown.round;
  if (shown.world.lock() != world_) shown.sweep(frame);
  shown.world = world_;
  world_->objects().forEach([&](const GameObject& object) {
    Shown::Object& known = shown.objects[object.serial()];
    if (std::exchange(known.round, shown.round) == 0) known.id = object.id();
    shown.updateParts(known, object, frame);
    const RigidBody* rigid = known.rigid;
    const ObjectState state = stateOf(object, rigid);
    if (known.state != state) frame.objects[known.id] = known.state = state;
    if (const Body* body = rigid != nullptr ? rigid->body() : nullptr; body != nullptr && body->present())
      shown.overlaps.add(object, state, body->spec().layer);
  });
  if (shown.objects.size() > world_->objects().size()) shown.sweep(frame);
  frame.overlaps = shown.overlaps.finish(world_->game().layers());
}

bool WorldInspector::describeChanges(TraceFrame& frame) {
  World& world = *world_;
  if (frame.whole || !shown_) {
    shown_ = std::make_unique<Shown>();
    journal_ = {};
  }
  world.journal = &journal_;
  frame.contacts = std::exchange(journal_.contacts, {});
  frame.events = std::exchange(journal_.events, {});
  frame.actions = world.actions().held();
  frame.scene = world.scenePath;

  // `shared` is first, so that a script's field which holds one of its tables is shown by that table's path.
  shown_->visits.beginRound();
  lua_State* lua = world.runtime().lua();
  world.shared.push(lua);
  shown_->shared.update(lua, shown_->visits, frame.values);
  lua_pop(lua, 1);
  replaceValues(shown_->otherValues, otherValuesOf(world), frame.values);
  describeObjects(frame);

  auto widgets = widgetStates(world, frame.window);
  frame.widgets = changesBetween(shown_->widgets, widgets);
  shown_->widgets = std::move(widgets);
  return true;
}

}  // namespace testd::engine

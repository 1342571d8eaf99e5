#include "player_agent/engine/inspection/component_mirror.h"

#include <fmt/core.h>
#include <lua.hpp>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/inspection/overlaps.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/results/trace.h"

namespace testd::engine {
namespace {

std::string propertyText(const Value& value) {
  return std::visit(
      Overloaded{[](const std::string& text) { return luaString(text); },
                 [](double number) { return fmt::format("{}", static_cast<float>(number)); },
                 [](const Vec3& v) { return fmt::format("Vector3({}, {}, {})", v.x, v.y, v.z); },
                 [](const Quat& q) { return fmt::format("Quaternion({}, {}, {}, {})", q.w, q.x, q.y, q.z); },
                 [](const Colour& c) { return fmt::format("{{{}, {}, {}, {}}}", c[0], c[1], c[2], c[3]); },
                 [](auto plain) { return fmt::format("{}", plain); }},
      value);
}

std::string layersThatCollideWith(const Layers& layers, size_t own) {
  std::vector<std::string> names;
  for (size_t other = 0; other < layers.names.size(); ++other) {
    if (layers.collide(own, other)) names.push_back(luaString(layers.names[other]));
  }
  return "{" + join(names, ", ") + "}";
}

}  // namespace

void replaceValues(TableMirror::Changes& shown, TableMirror::Changes now, TableMirror::Changes& changes) {
  for (auto& [path, text] : changesBetween(shown, now))
    text ? (void)changes.insert_or_assign(path, std::move(text)) : (void)changes.try_emplace(path);
  shown = std::move(now);
}

ComponentMirror::ComponentMirror(const Component& component)
    : path_(component.object().id() + ":" + component.name()) {}

void ComponentMirror::update(const Component& component, TableMirror::Visits& visits,
                             TableMirror::Changes& changes) {
  if (revision_ != component.revision()) readProperties(component, changes);
  if (&component.type() != &scriptType()) return;
  const auto& script = dynamic_cast<const Script&>(component);
  if (script.self() && script.environment()) readScript(script, visits, changes);
}

void ComponentMirror::readProperties(const Component& component, TableMirror::Changes& changes) {
  revision_ = component.revision();
  TableMirror::Changes now{{path_, component.enabled() ? "enabled" : "disabled"}};
  for (const PropertySpec& spec : component.type().properties) {
    if (spec.name == "enabled" || (spec.name == "script" && component.name() != Script::typeName)) continue;
    // This is the stored value. A subclass may compute others, which would be out of date here.
    const Value value = component.Component::get(spec.name);
    if (value != spec.initial) now[fmt::format("{}.{}", path_, spec.name)] = propertyText(value);
  }
  if (component.type().name == RigidBody::typeName) {
    const Layers& layers = component.world().game().layers();
    const size_t layer = layers.indexOf(component.getAs<std::string>("layer"));
    now[path_ + ".layer"] = luaString(layerText(component.object(), layers));
    if (layers.names.size() > 1) now[path_ + ".collidesWith"] = layersThatCollideWith(layers, layer);
  }
  replaceValues(properties_, std::move(now), changes);
}

void ComponentMirror::readScript(const Script& script, TableMirror::Visits& visits,
                                 TableMirror::Changes& changes) {
  while (tables_.size() < 2) tables_.emplace_back(path_, TableMirror::Scope::fields);
  lua_State* lua = script.world().runtime().lua();
  const int top = lua_gettop(lua);
  script.self().push(lua);
  tables_[0].update(lua, visits, changes);
  script.environment().push(lua);
  tables_[1].update(lua, visits, changes);

  TableMirror::Changes locals;
  rawField(lua, -1, "update");
  for (int index = 1; const char* name = lua_getupvalue(lua, -1, index); ++index, lua_pop(lua, 1)) {
    if (lua_isstring(lua, -1) != 0 || lua_isboolean(lua, -1))
      locals[fmt::format("{} local {}", path_, name)] = valueText(lua, -1);
  }
  lua_settop(lua, top);
  replaceValues(locals_, std::move(locals), changes);
}

void ComponentMirror::clear(TableMirror::Changes& changes) {
  replaceValues(properties_, {}, changes);
  replaceValues(locals_, {}, changes);
  for (TableMirror& table : tables_) table.clear(changes);
}

}  // namespace testd::engine

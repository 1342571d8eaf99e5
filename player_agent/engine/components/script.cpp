#include "player_agent/engine/components/script.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/search.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

std::optional<Kind> kindNamed(std::string_view type) {
  if (type == "number" || type == "float" || type == "int") return Kind::number;
  if (type == "bool" || type == "boolean") return Kind::boolean;
  if (type == "string" || type == "object") return Kind::text;
  if (type == "vec3") return Kind::vector;
  if (type == "color") return Kind::colour;
  if (type == "asset") return Kind::asset;
  return std::nullopt;
}

/// On `self`, a vec3 is a plain array.
void pushProperty(lua_State* lua, const Value& value) {
  const Vec3* vector = std::get_if<Vec3>(&value);
  vector != nullptr ? push(lua, std::vector{vector->x, vector->y, vector->z}) : push(lua, value);
}

}  // namespace

void Script::addRecords(const std::vector<PropertyRecord>& records) {
  records_.insert(records_.end(), records.begin(), records.end());
}

std::optional<Raised> Script::runChunk(const std::shared_ptr<Scope>& scope) {
  Runtime& runtime = world().runtime();
  const auto path = getAs<std::string>("script");
  runtime.pushEnvironment(scope);
  if (auto problem = runtime.sandbox().load(path, -1)) return Raised{std::move(*problem)};
  return runtime.call(world(), scope, 0, 0);
}

// As in Orkige, the chunk runs an extra time here, to read its `properties`. Errors are ignored.
void Script::loaded() {
  isLoaded_ = true;
  properties_.clear();
  if (getAs<std::string>("script").empty()) return;
  lua_State* lua = world().runtime().lua();
  const int top = lua_gettop(lua);
  const auto throwaway = std::make_shared<Scope>(world());
  (void)runChunk(throwaway);
  throwaway->ended = true;
  if (alive() && rawField(lua, -1, "properties") == LUA_TTABLE) readProperties(lua);
  lua_settop(lua, top);
}

void Script::readProperties(lua_State* lua) {
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    const auto name = stringAt(lua, -2);
    const auto kind =
        lua_istable(lua, -1) ? kindNamed(stringField(lua, -1, "type").value_or("")) : std::nullopt;
    if (!name || !kind) continue;
    rawField(lua, -1, "default");
    Value value = valueAt(lua, -1, *kind).value_or(parseValue(*kind, ""));
    lua_pop(lua, 1);
    for (const PropertyRecord& record : records_) {
      if (record.name != *name) continue;
      if (!record.text.empty() && !tryParse(*kind, record.text)) {
        world().warn(fmt::format("{}: the scene gives the property {} the value \"{}\", {}",
                                 getAs<std::string>("script"), record.name, record.text.substr(0, 80),
                                 fateOf(*kind, record.text)));
      }
      value =
          parseValue(*kind, *kind == Kind::asset ? world().game().assetReference(record.text, record.assetId)
                                                 : record.text);
    }
    properties_.push_back({std::string(*name), *kind, std::move(value)});
  }
  std::ranges::sort(properties_, {}, &Property::name);
}

void Script::pushSelf(lua_State* lua) {
  static const Section& members = *luaApi().find("self");
  const auto setField = [&](std::string_view key, auto value) {
    push(lua, value);
    setRawField(lua, -2, key);
  };
  lua_createtable(lua, 0, 8);
  addFunctions(lua, members);
  setField("id", Text(object().id()));
  setField("gameObject", &object());
  setField("script", this);
  for (const auto& sibling : object().components()) {
    if (sibling->type().onSelf) setField(sibling->type().shortName, sibling.get());
  }
  for (const Property& property : properties_) {
    pushProperty(lua, property.value);
    setRawField(lua, -2, property.name);
  }
}

void Script::init() {
  if (getAs<std::string>("script").empty()) return;
  lua_State* lua = world().runtime().lua();
  const auto scope = scope_ = std::make_shared<Scope>(world());
  const auto raised = runChunk(scope);
  Ref environment = Ref::pop(lua);
  // The script may have caused its own removal or reload, so check that here and after each hook.
  if (scope->ended) return;
  if (raised) return fail(*raised, nullptr);
  environment_ = std::move(environment);
  pushSelf(lua);
  self_ = Ref::pop(lua);
  if (pushHook("init")) callHook("init", 1);
  if (scope->ended || !error_.empty() || !pushHook("update")) return;
  lua_pop(lua, 1);
  update_ = Ref::pop(lua);
}

void Script::update(double dt) {
  if (!update_) return;
  lua_State* lua = world().runtime().lua();
  if (!updateMayChange_) {
    update_.push(lua);
    self_.push(lua);
  } else if (!pushHook("update")) {
    return;
  }
  lua_pushnumber(lua, dt);
  callHook("update", 2);
}

void Script::notify(const char* hook, GameObject& other) {
  // As in Orkige, an object that was just deactivated still hears that its contacts have ended.
  if (!alive() || !enabled() || !started() || !error_.empty() || !pushHook(hook)) return;
  push(world().runtime().lua(), &other);
  callHook(hook, 2);
}

void Script::shutdown() {
  if (pushHook("shutdown")) callHook("shutdown", 1);
}

void Script::release() {
  if (scope_) scope_->ended = true;
  environment_ = {};
  self_ = {};
  update_ = {};
}

void Script::reload() {
  const bool wasStarted = started();
  forgetStart();
  if (wasStarted) shutdown();
  release();
  error_.clear();
  if (alive()) world().objectsRemoved();
}

void Script::hotReload() {
  if (getAs<std::string>("script").empty()) return;
  const auto kept = share(*this);
  World& home = world();
  const bool shutsDown = started() && pushHook("shutdown");
  const auto old = std::exchange(scope_, nullptr);
  release();
  error_.clear();
  forgetStart();
  start();
  if (shutsDown) {
    if (const auto raised = home.runtime().call(home, old, 1, 0)) home.reportError(*raised, "in shutdown");
  }
  if (old) old->ended = true;
}

bool Script::pushHook(const char* hook) {
  if (!self_) return false;
  lua_State* lua = world().runtime().lua();
  environment_.push(lua);
  const bool defined = rawField(lua, -1, hook) == LUA_TFUNCTION;
  lua_remove(lua, -2);
  defined ? self_.push(lua) : lua_pop(lua, 1);
  return defined;
}

void Script::callHook(const char* hook, int arguments) {
  World& home = world();
  if (const auto raised = home.runtime().call(home, scope_, arguments, 0)) {
    alive() ? fail(*raised, hook) : home.reportError(*raised, fmt::format("in {}", hook));
  }
}

void Script::fail(const Raised& raised, const char* hook) {
  error_ = hook != nullptr ? fmt::format("{}: {}", hook, raised.message) : raised.message;
  update_ = {};
  world().reportError(raised,
                      fmt::format("in {} of '{}'", hook != nullptr ? hook : "the script", object().id()));
}

Value Script::get(std::string_view property) const {
  const Property* declared = findBy(properties_, &Property::name, property);
  if (declared != nullptr && type().property(property) == nullptr) return declared->value;
  return Component::get(property);
}

std::optional<Kind> Script::tweenedKind(std::string_view property) const {
  const Property* declared = findBy(properties_, &Property::name, property);
  return declared != nullptr && canTween(declared->kind) ? std::optional(declared->kind) : std::nullopt;
}

void Script::set(std::string_view property, Value value) {
  for (Property& declared : properties_) {
    if (declared.name != property || type().property(property) != nullptr) continue;
    declared.value = std::move(value);
    if (!self_) return;
    lua_State* lua = world().runtime().lua();
    self_.push(lua);
    pushProperty(lua, declared.value);
    setRawField(lua, -2, property);
    lua_pop(lua, 1);
    return;
  }
  const bool swapsScript = property == "script" && isLoaded_ && value != get(property);
  if (swapsScript) reload();
  if (!alive()) return;
  Component::set(property, std::move(value));
  if (swapsScript) loaded();
}

}  // namespace testd::engine

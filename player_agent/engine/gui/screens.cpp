#include "player_agent/engine/gui/screens.h"

#include <lua.hpp>

#include "player_agent/engine/gui/layout.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/motion.h"
#include "player_agent/engine/search.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine::gui {
namespace {

/// The key is not a string, so it cannot collide with a screen's name.
void pushBackHandlerKey(lua_State* lua) { lua_pushboolean(lua, 1); }

}  // namespace

void Screens::store(const Ref& function) {
  lua_State* lua = manager_.world().runtime().lua();
  functions.push(lua);
  lua_insert(lua, -2);
  function.push(lua);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
}

void Screens::call(const std::shared_ptr<Scope>& scope, const std::string& context) {
  World& world = manager_.world();
  lua_State* lua = world.runtime().lua();
  functions.push(lua);
  lua_insert(lua, -2);
  lua_rawget(lua, -2);
  lua_remove(lua, -2);
  if (const auto raised = world.runtime().call(world, scope, 0, 0)) world.reportError(*raised, context);
}

void Screens::define(std::string_view name, std::string_view layoutFile) {
  definitions_[std::string(name)] = {std::string(layoutFile)};
  pushString(manager_.world().runtime().lua(), name);
  store({});
}

void Screens::defineBuilder(std::string_view name, const Ref& builder, std::shared_ptr<Scope> scope) {
  definitions_[std::string(name)] = {"", std::move(scope)};
  pushString(manager_.world().runtime().lua(), name);
  store(builder);
}

void Screens::setBackHandler(const Ref& handler, std::shared_ptr<Scope> scope) {
  backScope_ = handler ? std::move(scope) : nullptr;
  pushBackHandlerKey(manager_.world().runtime().lua());
  store(handler);
}

void Screens::push(std::string_view name) {
  checkRoom(stack_.size(), "screens");
  stack_.emplace_back(name);
  tick();
  manager_.world().events.emit("gui.screenPushed", {{{"name", std::string(name)}}});
}

void Screens::replace(std::string_view name) {
  if (!stack_.empty()) stack_.pop_back();
  stack_.emplace_back(name);
  tick();
}

std::string Screens::pop() {
  std::string name = current();
  if (!stack_.empty()) stack_.pop_back();
  tick();
  if (!name.empty()) manager_.world().events.emit("gui.screenPopped", {{{"name", name}}});
  return name;
}

void Screens::clear() {
  stack_.clear();
  tick();
}

void Screens::goBack() {
  if (backScope_ && !stack_.empty()) {
    pushBackHandlerKey(manager_.world().runtime().lua());
    call(std::shared_ptr(backScope_), "in the back handler");
  } else if (depth() > 1) {
    pop();
  }
}

template <class Visit>
void Screens::forEachWidget(Visit visit) {
  for (const std::string& id : widgetIds_) {
    if (Widget* widget = manager_.find(id)) visit(*widget);
  }
}

bool Screens::isAnimating() {
  bool any = false;
  forEachWidget([&](const Widget& widget) { any = any || isAnimated(widget); });
  return any;
}

// If a builder changes the stack, the change waits for the next tick, so that builds do not nest.
void Screens::tick() {
  if (building_) return;
  if (current() == built_) {
    if (std::exchange(leaving_, false)) forEachWidget(reveal);
    return;
  }
  if (!std::exchange(leaving_, true)) forEachWidget(playExit);
  if (isAnimating()) return;
  leaving_ = false;
  built_.clear();
  for (const std::string& id : std::exchange(widgetIds_, {})) manager_.destroy(id);
  if (definitions_.contains(current()) || current().ends_with(".oui")) build(current());
}

void Screens::build(const std::string& name) {
  const Definition definition = findOr(definitions_, name, Definition{name});
  const uint64_t before = manager_.widgetsMade();
  built_ = name;
  if (definition.scope) {
    building_ = true;
    pushString(manager_.world().runtime().lua(), name);
    call(definition.scope, "in the builder of the screen '" + name + "'");
    building_ = false;
  } else if (!definition.layoutFile.empty()) {
    buildLayout(manager_, definition.layoutFile);
  }
  if (!manager_.alive()) return;
  for (const auto& [id, widget] : manager_.widgets()) {
    if (widget->serial > before) widgetIds_.push_back(id);
  }
  setBackHandler({}, nullptr);
  forEachWidget(reveal);
}

}  // namespace testd::engine::gui

#include "player_agent/engine/gui/gui.h"

#include <lua.hpp>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/text_entry.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"

namespace testd::engine::gui {

std::shared_ptr<Manager> Gui::managerOf(const World& world) {
  const Gui* gui = world.findSystem<Gui>();
  return gui != nullptr ? gui->manager_ : nullptr;
}

void Gui::createManager(std::string atlas) {
  collect();
  if (manager_) throw ScriptError("a GuiManager already exists, and a script still holds it");
  manager_ = std::make_shared<Manager>(world(), std::move(atlas));
  lua_State* lua = world().runtime().lua();
  manager_->pushHandle(lua);
  handle_ = Ref::pop(lua);
  lua_newtable(lua);
  manager_->screens.functions = Ref::pop(lua);
}

// Builders and back handlers usually refer to the manager. They are stored under its handle in a table with
// weak keys, so that they live as long as the manager does but do not keep it alive.
void Gui::collect() {
  if (!manager_) return;
  // A job that has ended may still hold a function that refers to the manager.
  world().tasks.sweep();
  world().timers.sweep();
  world().tweens.sweep();
  world().events.subscriptions.sweep();
  lua_State* lua = world().runtime().lua();
  const int top = lua_gettop(lua);
  pushWeakKeyedTable(lua);
  std::exchange(handle_, {}).push(lua);
  std::exchange(manager_->screens.functions, {}).push(lua);
  lua_rawset(lua, -3);
  lua_gc(lua, LUA_GCCOLLECT);

  // A finalized handle is still a key in the table, but no longer refers to the manager.
  lua_pushnil(lua);
  if (lua_next(lua, -2) != 0 && Exposed::at(lua, -2) != nullptr) {
    manager_->screens.functions = Ref::pop(lua);
    handle_ = Ref::pop(lua);
  } else {
    release();
  }
  lua_settop(lua, top);
}

void Gui::release() {
  handle_ = {};
  if (const auto manager = std::exchange(manager_, nullptr)) manager->close();
}

template <class Step>
void Gui::drive(Step step) {
  const std::shared_ptr<Manager> manager = manager_;
  try {
    if (manager) step(*manager);
  } catch (const ScriptError& error) {
    world().reportError({error.what()}, "in the GUI");
  }
}

void Gui::beginFrame() {
  drive([](Manager& manager) { manager.pointer.land(); });
}

void Gui::present(double delta) {
  drive([&](Manager& manager) { manager.tick(delta); });
}

void Gui::pointed(Phase phase, Vec2 point) {
  drive([&](Manager& manager) { manager.pointer.deliver(phase, point); });
}

void Gui::typed(std::string_view text) {
  drive([&](Manager& manager) {
    if (manager.takesInput() && manager.focused() != nullptr) typeInEntry(*manager.focused(), text);
  });
}

void Gui::keyPressed(int code) {
  drive([&](Manager& manager) { manager.keyPressed(code); });
}

}  // namespace testd::engine::gui

#include "player_agent/engine/binding/exposed.h"

#include "player_agent/engine/binding/userdata.h"

namespace testd::engine {

std::string Exposed::deadText() const {
  return "handle is dead (" + std::string(luaType()) + "): its world is gone";
}

void Exposed::pushHandle(lua_State* lua) {
  if (!hasAliases()) return pushOwningHandle(lua);
  using Alias = const std::shared_ptr<Exposed>*;
  void* const block = lua_newuserdatauv(lua, sizeof(Userdata<Alias>), 1);
  pushOwningHandle(lua);
  new (block) Userdata<Alias>{UserdataOf<Alias>::tag, userdataAt<std::shared_ptr<Exposed>>(lua, -1)};
  lua_setiuservalue(lua, -2, 1);
  pushAliasMetatable(lua, luaType());
  lua_setmetatable(lua, -2);
}

void Exposed::pushOwningHandle(lua_State* lua) {
  if (handle_) return handle_.push(lua);
  pushUserdata(lua, shared_from_this(), luaType());
  if (alive_ && keepsHandle()) handle_ = Ref(lua, -1);
}

Exposed* Exposed::at(lua_State* lua, int index) {
  if (const auto* alias = userdataAt<const std::shared_ptr<Exposed>*>(lua, index)) return (*alias)->get();
  const auto* held = userdataAt<std::shared_ptr<Exposed>>(lua, index);
  return held != nullptr ? held->get() : nullptr;
}

int Exposed::collect(lua_State* lua) {
  // The pointer is reset rather than destroyed, because a script's own finalizer can resurrect the handle.
  if (auto* held = userdataAt<std::shared_ptr<Exposed>>(lua, 1)) held->reset();
  return 0;
}

}  // namespace testd::engine

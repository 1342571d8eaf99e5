#include "player_agent/lua/ref.h"

#include <lua.hpp>

#include "player_agent/lua/sandbox.h"

namespace testd {

Ref::Ref(lua_State* lua, int index) {
  if (lua_isnoneornil(lua, index)) return;
  lua_pushvalue(lua, index);
  slot_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  owner_ = Sandbox::of(lua).spare();
}

Ref Ref::pop(lua_State* lua) {
  Ref ref(lua, -1);
  lua_pop(lua, 1);
  return ref;
}

Ref::~Ref() {
  if (owner_ != nullptr) luaL_unref(owner_, LUA_REGISTRYINDEX, slot_);
}

void Ref::push(lua_State* lua) const {
  if (owner_ != nullptr) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, slot_);
  } else {
    lua_pushnil(lua);
  }
}

}  // namespace testd

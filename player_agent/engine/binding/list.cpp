// A List is an empty userdata whose user value is its array. These functions hold nothing with a destructor.
#include "player_agent/engine/binding/convert.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

constexpr const char* listType = "engine list";

/// Replaces the first argument with its array.
void unwrap(lua_State* lua) {
  if (!pushItemsOfList(lua, 1)) luaL_typeerror(lua, 1, listType);
  lua_replace(lua, 1);
}

int listLength(lua_State* lua) {
  unwrap(lua);
  return push(lua, lua_rawlen(lua, 1));
}

int listIndex(lua_State* lua) {
  unwrap(lua);
  if (stringAt(lua, 2) == "size") {
    lua_pushcfunction(lua, listLength);
  } else {
    lua_rawget(lua, 1);
  }
  return 1;
}

int listAssign(lua_State* lua) {
  unwrap(lua);
  lua_rawset(lua, 1);
  return 0;
}

int listNext(lua_State* lua) {
  unwrap(lua);
  const lua_Integer next = static_cast<lua_Integer>(static_cast<lua_Unsigned>(lua_tointeger(lua, 2)) + 1);
  lua_pushinteger(lua, next);
  return lua_rawgeti(lua, 1, next) != LUA_TNIL ? 2 : 0;
}

int listPairs(lua_State* lua) {
  lua_pushcfunction(lua, listNext);
  lua_pushvalue(lua, 1);
  return 2;
}

}  // namespace

void wrapAsList(lua_State* lua) {
  lua_newuserdatauv(lua, 0, 1);
  lua_insert(lua, -2);
  lua_setiuservalue(lua, -2, 1);
  if (luaL_newmetatable(lua, listType) != 0) {
    constexpr luaL_Reg metamethods[] = {{"__len", listLength},
                                        {"__index", listIndex},
                                        {"__newindex", listAssign},
                                        {"__pairs", listPairs},
                                        {}};
    luaL_setfuncs(lua, metamethods, 0);
    lua_pushstring(lua, listType);
    setRawField(lua, -2, "__metatable");
  }
  lua_setmetatable(lua, -2);
}

bool pushItemsOfList(lua_State* lua, int index) {
  return luaL_testudata(lua, index, listType) != nullptr && lua_getiuservalue(lua, index, 1) == LUA_TTABLE;
}

}  // namespace testd::engine

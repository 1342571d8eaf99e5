#include "player_agent/engine/testing/script_view.h"

#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

// A view is an empty table. Its metatable has `self` as __newindex, and these beside it.
constexpr const char* environmentKey = "environment";
constexpr const char* handleKey = "script";

/// Upvalues: the script's environment (for Runtime::caller), the function, and the view.
int prepareCall(lua_State* lua) {
  luaL_getmetafield(lua, lua_upvalueindex(3), handleKey);
  const Exposed* script = Exposed::at(lua, -1);
  if (script != nullptr && !script->alive()) throw ScriptError(script->deadText());
  lua_pop(lua, 1);
  if (lua_rawequal(lua, 1, lua_upvalueindex(3)) != 0 && luaL_getmetafield(lua, 1, "__newindex") != LUA_TNIL)
    lua_replace(lua, 1);
  lua_pushvalue(lua, lua_upvalueindex(2));
  lua_insert(lua, 1);
  return 0;
}

/// Straight into the script with no C++ frame between, so that it may wait, and its errors keep their stack.
int callMethod(lua_State* lua) {
  const auto returnAll = [](lua_State* thread, int, lua_KContext) { return lua_gettop(thread); };
  Sandbox::native(lua, prepareCall);
  lua_callk(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0, returnAll);
  return lua_gettop(lua);
}

int index(lua_State* lua) {
  if (!pushTableBehindView(lua, 1, 2)) return 0;
  lua_pushvalue(lua, 2);
  if (lua_gettable(lua, -2) != LUA_TFUNCTION) return 1;
  if (luaL_getmetafield(lua, 1, environmentKey) == LUA_TNIL) return 1;
  lua_insert(lua, -2);
  lua_pushvalue(lua, 1);
  lua_pushcclosure(lua, callMethod, 3);
  return 1;
}

bool holds(lua_State* lua, int table, int key) {
  table = lua_absindex(lua, table);
  lua_pushvalue(lua, key);
  const bool found = lua_rawget(lua, table) != LUA_TNIL;
  lua_pop(lua, 1);
  return found;
}

}  // namespace

void pushScriptView(lua_State* lua, Script& script) {
  const auto setTable = [&](const char* key, const Ref& table) {
    table ? table.push(lua) : lua_newtable(lua);
    setRawField(lua, -2, key);
  };
  lua_newtable(lua);
  lua_createtable(lua, 0, 4);
  setTable("__newindex", script.self());
  setTable(environmentKey, script.environment());
  push(lua, &script);
  setRawField(lua, -2, handleKey);
  lua_pushcfunction(lua, index);
  setRawField(lua, -2, "__index");
  lua_setmetatable(lua, -2);
}

bool pushTableBehindView(lua_State* lua, int view, int key) {
  const int top = lua_gettop(lua);
  const bool isView = luaL_getmetafield(lua, view, "__index") != LUA_TNIL &&
                      lua_tocfunction(lua, -1) == index &&
                      luaL_getmetafield(lua, view, "__newindex") == LUA_TTABLE &&
                      luaL_getmetafield(lua, view, environmentKey) == LUA_TTABLE;
  if (isView) lua_copy(lua, holds(lua, -2, key) || !holds(lua, -1, key) ? -2 : -1, top + 1);
  lua_settop(lua, isView ? top + 1 : top);
  return isView;
}

}  // namespace testd::engine

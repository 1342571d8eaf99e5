#include "player_agent/lua/standard_library.h"

#include <lua.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

#include "player_agent/lua/protected_call.h"
#include "player_agent/lua/sandbox.h"
#include "player_agent/lua/stack.h"

namespace testd {
namespace {

// These functions use parts of Lua's API that can raise, so they hold no C++ object with a destructor. The
// exception is sortedKeys, which runs through Sandbox::native, where no allocation fails.

/// For a table that has no text of its own, pushes the function that formats it, if there is one.
bool isShownByContent(lua_State* lua, int index) {
  if (!lua_istable(lua, index)) return false;
  if (luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL &&
      rawField(lua, LUA_REGISTRYINDEX, tablePrinterKey) == LUA_TFUNCTION)
    return true;
  lua_pop(lua, 1);
  return false;
}

int print(lua_State* lua) {
  const int count = lua_gettop(lua);
  for (int index = 1; index <= count; ++index) {
    if (isShownByContent(lua, index)) {
      lua_pushvalue(lua, index);
      lua_call(lua, 1, 1);
    } else {
      luaL_tolstring(lua, index, nullptr);
    }
    lua_replace(lua, index);
  }
  const auto& sink = Sandbox::of(lua).onPrint;
  if (!sink) return 0;
  for (int index = 1; index <= count; ++index) {
    if (index > 1) sink("\t");
    sink(stringAt(lua, index).value_or(""));
  }
  sink("\n");
  return 0;
}

/// Whether the key at -2 sorts before the one at -1 when only strings are reordered. Strings go last.
bool stringComesFirst(lua_State* lua, Sandbox::KeyOrder order) {
  const auto first = stringAt(lua, -2);
  const auto second = stringAt(lua, -1);
  return first && second && order == Sandbox::KeyOrder::descending ? second < first : first < second;
}

/// Whether the key at -2 comes before the one at -1.
bool comesFirst(lua_State* lua) {
  const auto rank = [&](int index) {
    const int type = lua_type(lua, index);
    return type == LUA_TNUMBER ? 0 : type == LUA_TSTRING ? 1 : type == LUA_TBOOLEAN ? 2 : 3;
  };
  if (rank(-2) != rank(-1)) return rank(-2) < rank(-1);
  if (lua_type(lua, -1) == LUA_TNUMBER) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
  if (lua_type(lua, -1) == LUA_TSTRING) return stringAt(lua, -2) < stringAt(lua, -1);
  return lua_toboolean(lua, -2) < lua_toboolean(lua, -1);
}

/// Returns the keys of the table at index 1 as a sorted array.
int sortedKeys(lua_State* lua) {
  lua_settop(lua, 1);
  lua_newtable(lua);
  int count = 0;
  for (lua_pushnil(lua); lua_next(lua, 1) != 0;) {
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, 2, ++count);
  }
  std::vector<int> order(static_cast<size_t>(count));
  std::iota(order.begin(), order.end(), 1);
  const Sandbox& sandbox = Sandbox::of(lua);
  std::stable_sort(order.begin(), order.end(), [&](int a, int b) {
    lua_rawgeti(lua, 2, a);
    lua_rawgeti(lua, 2, b);
    const bool first = sandbox.sortPairs ? comesFirst(lua) : stringComesFirst(lua, sandbox.stringKeys);
    lua_pop(lua, 2);
    return first;
  });
  lua_createtable(lua, count, 0);
  count = 0;
  for (const int from : order) {
    lua_rawgeti(lua, 2, from);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

/// Upvalues: the table, its sorted keys, and how many of them have been visited.
int nextSorted(lua_State* lua) {
  // Like `next`, it starts again when it is given no key.
  lua_Integer done = lua_isnoneornil(lua, 2) ? 0 : lua_tointeger(lua, lua_upvalueindex(3));
  while (lua_rawgeti(lua, lua_upvalueindex(2), ++done) != LUA_TNIL) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) {
      lua_pushinteger(lua, done);
      lua_replace(lua, lua_upvalueindex(3));
      return 2;
    }
    lua_pop(lua, 2);
  }
  return 1;
}

/// Upvalue: Lua's own `pairs`, which can be called directly because it has no upvalues.
int pairs(lua_State* lua) {
  Sandbox& sandbox = Sandbox::of(lua);
  // Lua's own order differs between states, and with it the cost of a loop that ends early.
  const bool sorts = sandbox.sortPairs || sandbox.isCounting || sandbox.stringKeys != Sandbox::KeyOrder::own;
  if (!sorts || !lua_istable(lua, 1) || luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  }
  const LuaCost before = sandbox.cost;
  Sandbox::native(lua, sortedKeys);
  lua_pushvalue(lua, 1);
  lua_insert(lua, -2);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, nextSorted, 3);
  sandbox.cost = before;
  lua_pushvalue(lua, 1);
  lua_pushnil(lua);
  return 3;
}

void openLibrary(lua_State* lua, const char* name, lua_CFunction open) {
  luaL_requiref(lua, name, open, 1);
  lua_pop(lua, 1);
}

}  // namespace

void openStandardLibrary(lua_State* lua) {
  // Reserve room for an engine's globals, so that the table is not rehashed five times.
  lua_createtable(lua, 0, 256);
  lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);

  openLibrary(lua, LUA_GNAME, luaopen_base);
  openLibrary(lua, LUA_STRLIBNAME, luaopen_string);
  openLibrary(lua, LUA_TABLIBNAME, luaopen_table);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  // Debian builds Lua with these functions of 5.2, and Orkige does not.
  for (const char* old : {"cosh", "log10", "pow", "sinh", "tanh"}) {
    lua_pushnil(lua);
    setRawField(lua, -2, old);
  }
  lua_pop(lua, 1);
  for (const char* loader : {"load", "loadfile", "dofile"}) {
    lua_pushnil(lua);
    lua_setglobal(lua, loader);
  }

  lua_createtable(lua, 0, 3);
  luaopen_os(lua);
  for (const char* kept : {"time", "clock", "date"}) {
    rawField(lua, -1, kept);
    setRawField(lua, -3, kept);
  }
  lua_pop(lua, 1);
  lua_setglobal(lua, LUA_OSLIBNAME);

  lua_register(lua, "print", print);
  lua_getglobal(lua, "pairs");
  lua_pushcclosure(lua, pairs, 1);
  lua_setglobal(lua, "pairs");
  openProtectedCalls(lua);
}

}  // namespace testd

#include "player_agent/lua/stack.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <vector>

#include "proto/base/text.h"

namespace testd {
namespace {

/// A runaway recursion has 200,000 levels, and lua_getstack takes longer for each deeper one.
constexpr int deepestLevel = 64;
constexpr size_t maxCalls = 8;
constexpr int maxFramesWithLocals = 4;

template <class Visit>
void forEachProjectFrame(lua_State* thread, Visit visit) {
  lua_Debug frame;
  for (int level = 0; level < deepestLevel && lua_getstack(thread, level, &frame) != 0; ++level) {
    lua_getinfo(thread, "Sl", &frame);
    if (frame.source[0] != '@' || frame.currentline <= 0) continue;
    if (!visit(SourceLine{{frame.source + 1, frame.srclen - 1}, frame.currentline})) return;
  }
}

/// Pops a value, and appends it with its name to the list below it.
void appendVariable(lua_State* lua, const char* name) {
  lua_createtable(lua, 2, 0);
  lua_insert(lua, -2);
  lua_rawseti(lua, -2, 2);
  lua_pushstring(lua, name);
  lua_rawseti(lua, -2, 1);
  lua_rawseti(lua, -2, static_cast<lua_Integer>(lua_rawlen(lua, -2)) + 1);
}

}  // namespace

void pushString(lua_State* lua, std::string_view text) { lua_pushlstring(lua, text.data(), text.size()); }

void pushWeakKeyedTable(lua_State* lua) {
  lua_newtable(lua);
  lua_createtable(lua, 0, 1);
  lua_pushliteral(lua, "k");
  setRawField(lua, -2, "__mode");
  lua_setmetatable(lua, -2);
}

std::optional<std::string_view> stringAt(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING) return std::nullopt;
  size_t size = 0;
  const char* text = lua_tolstring(lua, index, &size);
  return std::string_view(text, size);
}

std::string plainText(lua_State* lua, int index) {
  if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0 ? "true" : "false";
  if (lua_isstring(lua, index) == 0) return luaL_typename(lua, index);
  // Convert a copy, because lua_tolstring turns a number into a string in place.
  lua_pushvalue(lua, index);
  size_t size = 0;
  const char* bytes = lua_tolstring(lua, -1, &size);
  std::string text(bytes, size);
  lua_pop(lua, 1);
  return text;
}

int rawField(lua_State* lua, int table, const char* key) {
  table = lua_absindex(lua, table);
  lua_pushstring(lua, key);
  return lua_rawget(lua, table);
}

void setRawField(lua_State* lua, int table, std::string_view key) {
  table = lua_absindex(lua, table);
  pushString(lua, key);
  lua_insert(lua, -2);
  lua_rawset(lua, table);
}

std::optional<std::string> stringField(lua_State* lua, int table, const char* key) {
  rawField(lua, table, key);
  std::optional<std::string> value(stringAt(lua, -1));
  lua_pop(lua, 1);
  return value;
}

std::optional<double> numberField(lua_State* lua, int table, const char* key) {
  const bool isNumber = rawField(lua, table, key) == LUA_TNUMBER;
  const double value = lua_tonumber(lua, -1);
  lua_pop(lua, 1);
  return isNumber ? std::optional(value) : std::nullopt;
}

bool isSet(lua_State* lua, int table, const char* key) {
  rawField(lua, table, key);
  const bool set = lua_toboolean(lua, -1) != 0;
  lua_pop(lua, 1);
  return set;
}

bool isFalse(lua_State* lua, int index) {
  return lua_isboolean(lua, index) && lua_toboolean(lua, index) == 0;
}

std::string SourceLine::prefix() const { return line > 0 ? fmt::format("{}:{}: ", file, line) : ""; }

SourceLine currentLine(lua_State* thread) {
  SourceLine found;
  forEachProjectFrame(thread, [&](const SourceLine& at) {
    found = at;
    return false;
  });
  return found;
}

SourceLine currentLineIn(lua_State* thread, std::string_view file) {
  SourceLine found;
  forEachProjectFrame(thread, [&](const SourceLine& at) {
    if (at.file == file) found = at;
    return found.line == 0;
  });
  return found;
}

std::string callStack(lua_State* thread) {
  std::vector<std::string> calls;
  forEachProjectFrame(thread, [&](const SourceLine& at) {
    std::string call = fmt::format("{}:{}", at.file, at.line);
    if (calls.empty() || calls.back() != call) calls.push_back(std::move(call));
    return calls.size() < maxCalls;
  });
  return calls.size() > 1 ? join(calls, "\n") : "";
}

void pushFrames(lua_State* thread, lua_State* lua) {
  lua_newtable(lua);
  lua_Debug frame;
  int count = 0;
  for (int level = 0;
       count < maxFramesWithLocals && level < deepestLevel && lua_getstack(thread, level, &frame) != 0;
       ++level) {
    lua_getinfo(thread, "Sl", &frame);
    if (frame.source[0] != '@' || frame.currentline <= 0) continue;
    lua_createtable(lua, 0, 4);
    lua_pushlstring(lua, frame.source + 1, frame.srclen - 1);
    setRawField(lua, -2, "file");
    lua_pushinteger(lua, frame.currentline);
    setRawField(lua, -2, "line");
    lua_getinfo(thread, "f", &frame);
    lua_xmove(thread, lua, 1);
    setRawField(lua, -2, "fn");
    lua_newtable(lua);
    for (int index = 1; const char* name = lua_getlocal(thread, &frame, index); ++index) {
      lua_xmove(thread, lua, 1);
      name[0] == '(' ? lua_pop(lua, 1) : appendVariable(lua, name);
    }
    setRawField(lua, -2, "locals");
    lua_rawseti(lua, -2, ++count);
  }
}

void pushUpvalues(lua_State* lua, int index) {
  index = lua_absindex(lua, index);
  lua_newtable(lua);
  for (int each = 1; const char* name = lua_getupvalue(lua, index, each); ++each) appendVariable(lua, name);
}

}  // namespace testd

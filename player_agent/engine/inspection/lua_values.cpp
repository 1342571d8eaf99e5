#include "player_agent/engine/inspection/lua_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/inspection/quick_hash.h"
#include "player_agent/engine/inspection/table_mirror.h"
#include "player_agent/engine/world/game_object.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

constexpr size_t longestName = 120;

uint64_t hashAt(lua_State* lua, int index, int type, uint64_t seed) {
  switch (type) {
    case LUA_TNUMBER:
      return quickHashOf(lua_tonumber(lua, index), seed);
    case LUA_TSTRING: {
      size_t size = 0;
      const char* text = lua_tolstring(lua, index, &size);
      // Only the two ends of a long string are hashed.
      constexpr size_t most = 64;
      if (size <= most) return quickHash({text, size}, seed);
      return quickHash({text, most}, quickHash({text + size - most, most}, seed + size));
    }
    case LUA_TBOOLEAN:
      return quickHashOf(lua_toboolean(lua, index), seed);
    case LUA_TUSERDATA:
      if (const auto* vector = userdataAt<Vec3>(lua, index)) return quickHashOf(*vector, seed);
      break;
    default:
      break;
  }
  return quickHashOf(type, seed);
}

void glanceInto(lua_State* lua, uint64_t seed, bool descend, Glance& glance) {
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_settop(lua, -2)) {
    const uint64_t key = hashAt(lua, -2, lua_type(lua, -2), seed);
    const int type = lua_type(lua, -1);
    // Reading one table entry costs as much as hashing three objects.
    glance.cost += 3;
    glance.hash += hashAt(lua, -1, type, key);
    if (descend && type == LUA_TTABLE) glanceInto(lua, key, false, glance);
  }
}

std::string numberAt(lua_State* lua, int index) {
  if (lua_isinteger(lua, index) != 0) return std::to_string(lua_tointeger(lua, index));
  const double number = lua_tonumber(lua, index);
  return std::isnan(number) ? "nan" : fmt::format("{}", number);
}

std::string userdataText(lua_State* lua, int index) {
  if (const auto text = mathText(lua, index)) return *text;
  const Exposed* thing = Exposed::at(lua, index);
  if (const auto* object = dynamic_cast<const GameObject*>(thing))
    return "<GameObject '" + clip(object->id(), 2 * longestName) + "'>";
  return fmt::format("<{}>", thing != nullptr ? thing->luaType() : "userdata");
}

}  // namespace

std::string valueText(lua_State* lua, int index) {
  if (const auto text = stringAt(lua, index)) return luaString(*text);
  if (lua_type(lua, index) == LUA_TNUMBER) return numberAt(lua, index);
  if (lua_isboolean(lua, index)) return plainText(lua, index);
  return lua_type(lua, index) == LUA_TUSERDATA ? userdataText(lua, index)
                                               : fmt::format("<{}>", luaL_typename(lua, index));
}

std::string stepAt(lua_State* lua, int index) {
  const auto isWordy = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  };
  const auto name = stringAt(lua, index);
  if (name && !name->empty() && name->size() <= longestName && std::ranges::all_of(*name, isWordy) &&
      name->front() > '9')
    return "." + std::string(*name);
  return name || lua_type(lua, index) == LUA_TNUMBER || lua_isboolean(lua, index)
             ? "[" + valueText(lua, index) + "]"
             : "";
}

void glanceAtTable(lua_State* lua, Glance& glance) { glanceInto(lua, 0, true, glance); }

void describeTable(lua_State* lua, const std::string& name, NameMap<std::optional<std::string>>& values) {
  TableMirror::Visits visits;
  TableMirror(name).update(lua, visits, values);
}

std::string luaString(std::string_view text) {
  constexpr size_t most = 120;
  if (text.size() > most) {
    return fmt::format("{}... ({} bytes, hash {:08x})", luaString(text.substr(0, most)), text.size(),
                       quickHash(text, 0) >> 32U);
  }
  std::string spelled = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n') spelled += '\\';
    spelled += c == '\n' ? 'n' : c;
  }
  return spelled + '"';
}

}  // namespace testd::engine

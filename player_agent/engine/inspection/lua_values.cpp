#include "player_agent/engine/inspection/lua_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/inspection/quick_hash.h"
#include "player_agent/engine/world/game_object.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

constexpr size_t maxValues = 100'000;
constexpr int deepest = 16;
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

/// Formats any value other than a table.
std::string textAt(lua_State* lua, int index) {
  if (const auto text = stringAt(lua, index)) return luaString(*text);
  if (lua_type(lua, index) == LUA_TNUMBER) return numberAt(lua, index);
  if (lua_isboolean(lua, index)) return plainText(lua, index);
  return lua_type(lua, index) == LUA_TUSERDATA ? userdataText(lua, index)
                                               : fmt::format("<{}>", luaL_typename(lua, index));
}

/// Walks tables depth first, sorted by the keys' text. So it stops at the same place in every process, and a
/// table that is reached twice always gets the same name.
class Walk {
 public:
  Walk(lua_State* lua, NameMap<std::optional<std::string>>& values) : lua_(lua), values_(values) {}

  /// Describes the table on top of the stack.
  void enter(const std::string& path, int depth) {
    const auto [seen, isNew] = paths_.emplace(lua_topointer(lua_, -1), path);
    if (!isNew || depth == deepest) {
      add(path, isNew ? "{...}" : seen->second);
      return;
    }
    const int table = lua_gettop(lua_);
    for (Entry& entry : entriesOf(table, path)) {
      if (left_ == 0) break;
      --left_;
      if (entry.slot == 0) {
        add(path + entry.step, std::move(entry.text));
        continue;
      }
      lua_pushvalue(lua_, entry.slot);
      enter(path + entry.step, depth + 1);
      lua_pop(lua_, 1);
    }
    lua_settop(lua_, table);
  }

 private:
  struct Entry {
    std::string step;
    std::string text;
    /// If the value is a table, its stack index until it is visited. Otherwise 0.
    int slot = 0;
  };

  /// Paths come almost in their sorted order, so most belong at the end.
  void add(std::string path, std::string text) {
    values_.insert_or_assign(values_.end(), std::move(path), std::move(text));
  }

  std::vector<Entry> entriesOf(int table, const std::string& path) {
    std::vector<Entry> entries;
    size_t others = 0;
    bool roomy = lua_checkstack(lua_, LUA_MINSTACK) != 0;
    for (lua_pushnil(lua_); roomy && lua_next(lua_, table) != 0;) {
      Entry entry{stepAt(lua_, -2)};
      if (!entry.step.empty() && lua_istable(lua_, -1)) {
        lua_insert(lua_, -2);
        entry.slot = lua_gettop(lua_) - 1;
        roomy = lua_checkstack(lua_, LUA_MINSTACK) != 0;
      } else {
        entry.text = textAt(lua_, -1);
        lua_pop(lua_, 1);
      }
      others += entry.step.empty() ? 1 : 0;
      if (!entry.step.empty()) entries.push_back(std::move(entry));
    }
    if (!roomy) {
      add(path, "{...}");
      return {};
    }
    if (others > 0) add(path + "[...]", fmt::format("<{} under other keys>", others));
    if (others == 0 && entries.empty()) add(path, "{}");
    std::ranges::sort(entries, {}, &Entry::step);
    return entries;
  }

  lua_State* lua_;
  NameMap<std::optional<std::string>>& values_;
  std::unordered_map<const void*, std::string> paths_;
  size_t left_ = maxValues;
};

}  // namespace

std::string stepAt(lua_State* lua, int index) {
  const auto isWordy = [](char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
  };
  const auto name = stringAt(lua, index);
  if (name && !name->empty() && name->size() <= longestName && std::ranges::all_of(*name, isWordy) &&
      name->front() > '9')
    return "." + std::string(*name);
  return name || lua_type(lua, index) == LUA_TNUMBER || lua_isboolean(lua, index)
             ? "[" + textAt(lua, index) + "]"
             : "";
}

void glanceAtTable(lua_State* lua, Glance& glance) { glanceInto(lua, 0, true, glance); }

void describeTable(lua_State* lua, const std::string& name, NameMap<std::optional<std::string>>& values) {
  Walk(lua, values).enter(name, 0);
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

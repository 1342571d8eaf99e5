#pragma once

#include <optional>
#include <string>

#include "player_agent/agent/host.h"

/// Reads what a game keeps in a Lua table. Nothing here runs a metamethod or the collector, or depends on an
/// address, so looking changes nothing and gives the same in every process.
namespace testd::engine {

/// Adds the table on top of the stack, and the tables directly inside it.
void glanceAtTable(lua_State* lua, Glance& glance);

/// Adds the values under the table on top of the stack, by paths that start with `name`: 100,000 at most, to
/// a depth of 16. Entries whose keys are neither strings, numbers nor booleans are only counted.
void describeTable(lua_State* lua, const std::string& name, NameMap<std::optional<std::string>>& values);

/// `text` as Lua source; of a long one the beginning, and a hash that stands for the whole.
std::string luaString(std::string_view text);

}  // namespace testd::engine

#pragma once

#include <optional>
#include <string>

#include "player_agent/agent/host.h"

/// Reads the state that a game keeps in a Lua table. Nothing here runs a metamethod or the collector, or
/// depends on an address, so reading has no side effects and gives the same result in every process.
namespace testd::engine {

/// Adds to `glance` the hash of the table on top of the stack, and of the tables directly inside it.
void glanceAtTable(lua_State* lua, Glance& glance);

/// Adds the values under the table on top of the stack, by paths that start with `name`: 100,000 at most, to
/// a depth of 16. Entries whose keys are neither strings, numbers nor booleans are only counted. Kept for
/// 0.1.0's headers.
void describeTable(lua_State* lua, const std::string& name, NameMap<std::optional<std::string>>& values);

/// Formats any value other than a table.
std::string valueText(lua_State* lua, int index);

/// Formats a key as ".name" or "[1]". Returns "" for a key that is not a string, a number or a boolean.
std::string stepAt(lua_State* lua, int index);

/// Formats `text` as a Lua string literal. A long text is truncated, and followed by a hash of all of it.
std::string luaString(std::string_view text);

}  // namespace testd::engine

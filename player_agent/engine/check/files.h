#pragma once

#include <string>

#include "player_agent/engine/check/names.h"

struct lua_State;

/// The checks that read one file, and run nothing.
namespace testd::engine::check {

/// `lua` is used only to compile.
Findings checkScript(const Names& names, lua_State* lua, const std::string& path);
/// Returns only what is wrong with the script's string literals.
Findings checkLiterals(const Names& names, const std::string& path, std::string_view source);
/// For a scene or a prefab.
Findings checkObjects(const Names& names, const std::string& path);
/// For any other kind of file. Throws what its reader throws.
Findings checkData(const Names& names, const std::string& path);

}  // namespace testd::engine::check

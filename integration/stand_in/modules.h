#pragma once

#include <string_view>

namespace testd::stand_in {

/// Returns the source of one of this folder's Lua files, by its name without ".lua", or "" if there is none.
std::string_view moduleSource(std::string_view name);

}  // namespace testd::stand_in

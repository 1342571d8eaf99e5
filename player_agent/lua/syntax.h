#pragma once

#include <string_view>

namespace testd {

/// Returns whether neither Lua 5.4 nor Lua 5.5 can compile the source. Our Lua is 5.4, so this overlooks a
/// mistake on a line that may have the syntax which 5.5 added.
bool hasSyntaxError(std::string_view source);

}  // namespace testd

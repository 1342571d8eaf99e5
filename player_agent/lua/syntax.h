#pragma once

#include <string_view>

namespace testd {

/// Names the syntax of Lua 5.5 that is on this line of the source, or returns null if it has none.
const char* lua55SyntaxAt(std::string_view source, size_t line);

/// Returns whether neither Lua 5.4 nor Lua 5.5 can compile the source. Our Lua is 5.4, so this overlooks a
/// mistake on a line that may have the syntax which 5.5 added.
bool hasSyntaxError(std::string_view source);

}  // namespace testd

#pragma once

#include <string_view>
#include <vector>

namespace testd::engine {

/// Splits `text` at any of `separators`, and drops the empty parts.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t\r");

/// Returns whether `word` is one of the words of `list`.
bool hasWord(std::string_view list, std::string_view word);

}  // namespace testd::engine

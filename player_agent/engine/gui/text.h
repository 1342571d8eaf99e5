#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Text helpers for the GUI.
namespace testd::engine::gui {

/// Where the UTF-8 character after, or before, the one at `at` starts. Both stop at the text's ends.
size_t nextCharacter(std::string_view text, size_t at);
size_t previousCharacter(std::string_view text, size_t at);
size_t countCharacters(std::string_view text);
/// The code point of one UTF-8 character.
char32_t codeOf(std::string_view character);

/// Returns nullopt if `text` is not a number, or would be infinite as a float.
std::optional<double> parseFloat(std::string_view text);

/// Splits "a | b" into trimmed items. An empty text is one empty item.
std::vector<std::string> itemsOf(std::string_view text);

}  // namespace testd::engine::gui

#pragma once

#include <array>
#include <string>
#include <string_view>

#include "proto/base/string_map.h"

/// The screen that a game runs on. It is given as text by name: `window`, `scale`, `safeArea` and `language`.
namespace testd {

struct RunSettings;

/// Each throws InputError, which says what the text should look like.
std::array<int, 2> parseWindow(std::string_view text);
float parseScale(std::string_view text);
/// Returns the left, top, right and bottom insets.
std::array<int, 4> parseSafeArea(std::string_view text);
void checkScreenOption(std::string_view name, std::string_view text);

/// Returns `chosen`, plus what the flags give for the names that it lacks.
StringMap screenOf(const RunSettings& settings, StringMap chosen);

}  // namespace testd

#pragma once

#include <string_view>
#include <vector>

namespace testd::engine {

/// The parts between any of `separators`, less the empty ones.
std::vector<std::string_view> words(std::string_view text, std::string_view separators = " \t\r");

}  // namespace testd::engine

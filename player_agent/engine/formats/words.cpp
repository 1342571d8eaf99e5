#include "player_agent/engine/formats/words.h"

#include <algorithm>

namespace testd::engine {

std::vector<std::string_view> words(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> found;
  for (size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const size_t end = text.find_first_of(separators, at);
    found.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(separators, end);
  }
  return found;
}

bool hasWord(std::string_view list, std::string_view word) {
  return std::ranges::count(words(list), word) > 0;
}

}  // namespace testd::engine

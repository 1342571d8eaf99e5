#include "player_agent/engine/check/finding.h"

#include <algorithm>

#include "proto/base/text.h"

namespace testd::engine::check {

Finding Finding::from(std::string_view file, Problem problem) {
  const std::string_view text = problem.message;
  const std::string_view place = text.substr(0, text.find(": "));
  const size_t colon = place.rfind(':');
  const auto line = colon != std::string_view::npos ? parseInteger(place.substr(colon + 1)) : std::nullopt;
  const bool isPlaced = place.size() < text.size() && (line || place == file);
  Finding finding{std::string(line && isPlaced ? place.substr(0, colon) : file),
                  static_cast<int>(line.value_or(1))};
  if (isPlaced) problem.message.erase(0, place.size() + 2);
  finding.problem = std::move(problem);
  return finding;
}

int lineOf(std::string_view source, std::string_view text, int from) {
  size_t start = 0;
  for (int line = 1; line < from && start < source.size(); ++line)
    start = std::min(source.find('\n', start), source.size()) + 1;
  const size_t found = source.find(text, start);
  if (found == std::string_view::npos) return from;
  return from + static_cast<int>(std::ranges::count(source.substr(start, found - start), '\n'));
}

}  // namespace testd::engine::check

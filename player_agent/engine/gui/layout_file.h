#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "player_agent/engine/math.h"
#include "proto/base/string_map.h"

namespace testd::engine::gui {

/// A `[Type id]` section of an .oui file, and its keys. Orkige reads numbers and flags from the start of
/// a value, so a comment after one does no harm.
struct LayoutSection {
  [[nodiscard]] std::string text(std::string_view key) const { return lookup(values, key); }
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<Vec2> pair(std::string_view key) const;

  /// Returns `count` numbers. From the first that is missing, they are 0.
  [[nodiscard]] std::vector<float> numbers(std::string_view key, size_t count) const;
  /// Returns a message for each value that Orkige cannot read in full.
  [[nodiscard]] std::vector<std::string> unreadableValues() const;

  std::string type;
  std::string id;
  int line = 0;
  /// A repeated key keeps its first value, but in a section with a style it keeps its last.
  StringMap values;
  StringMap lastValues;
};

/// Returns the trimmed lines of a layout or an atlas. Throws ScriptError if a line ends in a lone CR, because
/// Orkige does not treat that as a line end.
std::vector<std::string_view> trimmedLines(std::string_view text, const std::string& path);

/// Throws ScriptError with `path`, the line and the cause.
std::vector<LayoutSection> parseLayout(std::string_view text, const std::string& path);

}  // namespace testd::engine::gui

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "player_agent/engine/math.h"
#include "proto/base/string_map.h"

namespace testd::engine::gui {

/// `[Type id]` in an .oui file, and the keys under it. A value that does not fit counts as absent.
struct LayoutSection {
  [[nodiscard]] std::string text(std::string_view key) const { return lookup(values, key); }
  [[nodiscard]] std::optional<bool> flag(std::string_view key) const;
  [[nodiscard]] std::optional<double> number(std::string_view key) const;
  [[nodiscard]] std::optional<Vec2> pair(std::string_view key) const;

  std::string type;
  std::string id;
  int line = 0;
  StringMap values;
};

/// Throws ScriptError with `path`, the line and the cause.
std::vector<LayoutSection> parseLayout(std::string_view text, const std::string& path);

}  // namespace testd::engine::gui

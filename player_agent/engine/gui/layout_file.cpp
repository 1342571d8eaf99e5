#include "player_agent/engine/gui/layout_file.h"

#include <fmt/core.h>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"

namespace testd::engine::gui {

std::optional<bool> LayoutSection::flag(std::string_view key) const { return parseBool(text(key)); }

std::optional<double> LayoutSection::number(std::string_view key) const { return parseFloat(text(key)); }

std::optional<Vec2> LayoutSection::pair(std::string_view key) const {
  const std::string value = text(key);
  const auto parts = words(value, " \t,");
  if (parts.size() != 2) return std::nullopt;
  const auto x = parseFloat(parts[0]);
  const auto y = parseFloat(parts[1]);
  return x && y ? std::optional(Vec2(*x, *y)) : std::nullopt;
}

std::vector<LayoutSection> parseLayout(std::string_view text, const std::string& path) {
  std::vector<LayoutSection> sections;
  int number = 0;
  for (const std::string_view raw : split(text, '\n')) {
    ++number;
    const auto broken = [&](const char* cause) {
      return ScriptError(fmt::format("{}:{}: {}", path, number, cause));
    };
    const std::string_view line = trim(raw);
    if (line.empty() || line[0] == '#' || line[0] == ';') continue;
    if (line[0] == '[') {
      const size_t close = line.find(']');
      if (close == std::string_view::npos) throw broken("the header lacks its closing ]");
      const std::string_view header = trim(line.substr(1, close - 1));
      if (header.empty()) throw broken("the header is empty");
      const std::string_view type = header.substr(0, header.find_first_of(" \t"));
      sections.push_back({std::string(type), std::string(trim(header.substr(type.size()))), number});
      continue;
    }
    const size_t separator = line.find_first_of("=:\t");
    const std::string key(trim(line.substr(0, separator)));
    if (key.empty()) throw broken("the key is empty");
    if (sections.empty()) throw broken("a key comes before any section");
    sections.back().values[key] = separator != std::string_view::npos ? trim(line.substr(separator + 1)) : "";
  }
  return sections;
}

}  // namespace testd::engine::gui

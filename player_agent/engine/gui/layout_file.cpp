#include "player_agent/engine/gui/layout_file.h"

#include <fmt/core.h>

#include <sstream>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

/// Returns the numbers at the start of `text`.
std::vector<float> leadingNumbers(const std::string& text) {
  std::vector<float> numbers;
  std::istringstream stream(text);
  for (float number = 0; stream >> number;) numbers.push_back(number);
  return numbers;
}

}  // namespace

std::optional<bool> LayoutSection::flag(std::string_view key) const {
  const std::string value = lowercase(text(key));
  for (const char* word : {"true", "yes", "1", "on", "false", "no", "0", "off"}) {
    if (value.starts_with(word)) return parseBool(word);
  }
  return std::nullopt;
}

std::optional<double> LayoutSection::number(std::string_view key) const {
  const std::vector<float> found = leadingNumbers(text(key));
  return !found.empty() ? std::optional<double>(found[0]) : std::nullopt;
}

std::vector<float> LayoutSection::numbers(std::string_view key, size_t count) const {
  std::vector<float> found = leadingNumbers(text(key));
  found.resize(count);
  return found;
}

std::optional<Vec2> LayoutSection::pair(std::string_view key) const {
  if (!values.contains(key)) return std::nullopt;
  const std::vector<float> found = numbers(key, 2);
  return Vec2(found[0], found[1]);
}

std::vector<std::string> LayoutSection::unreadableValues() const {
  std::vector<std::string> messages;
  const auto check = [&](std::string_view keys, size_t count, const char* form) {
    for (const std::string_view key : words(keys)) {
      if (text(key).empty() ||
          (count > 0 ? leadingNumbers(text(key)).size() >= count : flag(key).has_value()))
        continue;
      messages.push_back(fmt::format("{} = {} is not {}", key, text(key), form));
    }
  };
  check("z maxLength itemHeight selected textScale spacing scroll", 1, "a number");
  check("position size anchorMin anchorMax pivot anchoredPos sizeDelta cellSize design", 2,
        "two numbers with a space between them");
  check("offsets padding", 4, "four numbers with spaces between them");
  check("enabled wrap multiline virtualized allowNone lightDismiss markup useSafeArea childExpand", 0,
        "true or false");
  return messages;
}

std::vector<std::string_view> trimmedLines(std::string_view text, const std::string& path) {
  std::vector<std::string_view> lines;
  for (const std::string_view raw : split(text, '\n')) {
    lines.push_back(trim(raw));
    if (lines.back().find('\r') != std::string_view::npos) {
      throw ScriptError(
          fmt::format("{}:{}: the line ends in CR alone, which Orkige takes for no line end; save the file "
                      "with LF or CRLF line ends",
                      path, lines.size()));
    }
  }
  return lines;
}

std::vector<LayoutSection> parseLayout(std::string_view text, const std::string& path) {
  std::vector<LayoutSection> sections;
  int number = 0;
  for (const std::string_view line : trimmedLines(text, path)) {
    ++number;
    const auto broken = [&](const char* cause) {
      return ScriptError(fmt::format("{}:{}: {}", path, number, cause));
    };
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
    const std::string_view value =
        separator != std::string_view::npos ? trim(line.substr(separator + 1)) : "";
    sections.back().values.emplace(key, value);
    sections.back().lastValues[key] = value;
  }
  return sections;
}

}  // namespace testd::engine::gui

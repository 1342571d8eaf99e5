#include "player_agent/engine/gui/atlas.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/gui/layout_file.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/engine/gui/true_type.h"
#include "player_agent/engine/gui/typesetting.h"
#include "player_agent/engine/search.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

using Words = std::vector<std::string_view>;

/// Returns the numbers from `parts[first]` up to the first word that is not a number.
std::vector<float> numbersFrom(const Words& parts, size_t first) {
  std::vector<float> numbers;
  for (size_t i = first; i < parts.size(); ++i) {
    const auto number = parseFloat(parts[i]);
    if (!number) break;
    numbers.push_back(static_cast<float>(*number));
  }
  return numbers;
}

/// Returns what is wrong with the line, or null. `range` is the first and the last character of the font.
const char* readFontLine(Font& font, Vec2& range, const Words& parts) {
  const std::string key = lowercase(parts[0]);
  const std::vector<float> numbers = numbersFrom(parts, 1);
  const auto code = parseInteger(key.substr(key.find('_') + 1));
  using Field = std::pair<std::string_view, float*>;
  const std::array<Field, 4> single{{{"lineheight", &font.lineHeight},
                                     {"spacelength", &font.space},
                                     {"letterspacing", &font.letterSpacing},
                                     {"size", &font.height}}};
  if (key.starts_with("glyph_")) {
    if (!code || numbers.size() < 4) return "needs a character's code, then x y w h advance";
    font.widths[static_cast<char32_t>(*code)] = numbers[2];
    font.advances[static_cast<char32_t>(*code)] = numbers.size() > 4 ? std::trunc(numbers[4]) : numbers[2];
  } else if (key.starts_with("kerning_")) {
    if (!code || numbers.size() < 2) return "needs a character's code, then the next one's, and the pixels";
    font.kernings[{*code, toInt(numbers[0])}] = std::trunc(numbers[1]);
  } else if (key == "range") {
    if (numbers.size() < 2) return "needs the codes of the first and the last character";
    range = {numbers[0], numbers[1]};
  } else if (const auto* field = std::ranges::find(single, key, &Field::first); field != single.end()) {
    if (numbers.empty()) return "needs a number";
    *field->second = numbers[0];
  } else if ((key == "name" || key == "ttf") && parts.size() > 1) {
    (key == "name" ? font.name : font.file) = parts[1];
  }
  return nullptr;
}

/// A vector sprite's height is in its own file, which is not read, so it counts as a square.
std::optional<Vec2> readSprite(const Words& parts) {
  const bool isVector = parts.size() > 1 && parts[1] == "svg";
  const std::vector<float> numbers = numbersFrom(parts, isVector ? 3 : 1);
  if (isVector && !numbers.empty()) return Vec2(numbers[0]);
  return numbers.size() >= 4 ? std::optional(Vec2(numbers[2], numbers[3])) : std::nullopt;
}

}  // namespace

std::vector<Font::Line> Font::lines(std::string_view text, float width) const {
  return Paragraph(*this, 1, text).lines(width);
}

Vec2 Font::measure(std::string_view text, float width) const {
  return Paragraph(*this, 1, text).measure(width);
}

std::optional<Font::Glyph> Font::glyph(char32_t code) const {
  if (face) return face->glyph(code, height);
  const auto found = advances.find(code);
  if (found == advances.end()) return std::nullopt;
  return Glyph{found->second, widths.contains(code) ? widths.at(code) : found->second};
}

float Font::kerning(char32_t left, char32_t right) const {
  const auto found = kernings.find({left, right});
  return found != kernings.end() && found->second != 0 ? found->second : letterSpacing;
}

Atlas Atlas::parse(std::string_view text, const std::string& path) {
  constexpr std::string_view fontHeader = "[font.";
  Atlas atlas;
  std::map<int, Vec2> ranges;
  std::optional<int> font;
  bool inSprites = false;
  int number = 0;
  for (const std::string_view line : trimmedLines(text, path)) {
    ++number;
    const auto broken = [&](std::string_view what, std::string_view cause) {
      return ScriptError(fmt::format("{}:{}: '{}' {}", path, number, what, cause));
    };
    const auto parts = words(line, " \t\r=");
    if (parts.empty() || line[0] == '#' || line[0] == ';') continue;
    if (line[0] == '[') {
      if (line.back() != ']') throw broken(line, "lacks its closing ]");
      inSprites = lowercase(line) == "[sprites]";
      font.reset();
      if (!lowercase(line).starts_with(fontHeader)) continue;
      const auto index = parseNumber(line.substr(fontHeader.size(), line.size() - fontHeader.size() - 1));
      if (!index) throw broken(line, "needs the font's number");
      font = toInt(*index);
      atlas.fonts[*font];
    } else if (font) {
      if (const char* cause = readFontLine(atlas.fonts[*font], ranges[*font], parts))
        throw broken(parts[0], cause);
    } else if (const auto size = inSprites ? readSprite(parts) : std::nullopt) {
      atlas.sprites[std::string(parts[0])] = *size;
    }
  }
  for (const auto& each : ranges) {
    std::erase_if(atlas.fonts[each.first].advances, [&](const auto& glyph) {
      const auto code = static_cast<float>(glyph.first);
      return code < each.second.x || code > each.second.y;
    });
  }
  return atlas;
}

const Font& Atlas::font(int index) const {
  static const Font fallback;
  const auto found = fonts.find(index);
  return found != fonts.end() ? found->second : fallback;
}

std::optional<int> Atlas::fontNamed(std::string_view name) const {
  for (const auto& [index, each] : fonts) {
    if (parseInteger(name) == index || (!name.empty() && lowercase(each.name) == lowercase(name)))
      return index;
  }
  return std::nullopt;
}

Vec2 Atlas::spriteSize(std::string_view name) const { return findOr(sprites, name, Vec2(0)); }

}  // namespace testd::engine::gui

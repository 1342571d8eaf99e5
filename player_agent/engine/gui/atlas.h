#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "player_agent/engine/math.h"
#include "proto/base/string_map.h"

namespace testd::engine::gui {

class TrueType;

/// A font's metrics, in pixels. The defaults apply to whatever an atlas does not specify.
struct Font {
  struct Line {
    /// The offset of the line's first byte in the text.
    size_t start = 0;
    float width = 0;
  };
  struct Glyph {
    float advance = 0;
    float width = 0;
  };

  /// Returns at least one line. Lines end at a newline and, if `width` is positive, before a word that would
  /// not fit.
  [[nodiscard]] std::vector<Line> lines(std::string_view text, float width) const;
  [[nodiscard]] Vec2 measure(std::string_view text, float width) const;
  /// Returns nullopt for a character that the font lacks, which is not drawn.
  [[nodiscard]] std::optional<Glyph> glyph(char32_t code) const;
  /// The extra space between two characters.
  [[nodiscard]] float kerning(char32_t left, char32_t right) const;

  /// Its role, such as "heading".
  std::string name;
  float lineHeight = 16;
  float space = 8;
  float letterSpacing = 0;
  std::map<char32_t, float> advances;
  std::map<char32_t, float> widths;
  std::map<std::pair<char32_t, char32_t>, float> kernings;
  /// For a TrueType font: its file's name, its height, and the face once that has been read.
  std::string file;
  float height = 16;
  std::shared_ptr<const TrueType> face;
};

/// The content of an .ogui file.
struct Atlas {
  /// Throws ScriptError with `path`, the line and the cause.
  static Atlas parse(std::string_view text, const std::string& path);

  [[nodiscard]] const Font& font(int index) const;
  /// Finds a font by its number or by its role.
  [[nodiscard]] std::optional<int> fontNamed(std::string_view name) const;
  /// Zero for an unknown sprite.
  [[nodiscard]] Vec2 spriteSize(std::string_view name) const;

  std::map<int, Font> fonts;
  NameMap<Vec2> sprites;
};

}  // namespace testd::engine::gui

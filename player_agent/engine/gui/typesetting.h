#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "player_agent/engine/gui/atlas.h"

namespace testd::engine::gui {

/// A text whose characters have been measured, ready to be broken into lines.
class Paragraph {
 public:
  /// Plain text. `scale` multiplies the font's metrics.
  Paragraph(const Font& font, float scale, std::string_view text);
  /// Text with the tags [c=RRGGBB], [f=font] and [sprite=name]. A tag that is not valid counts as text.
  Paragraph(const Atlas& atlas, const Font& font, float scale, float spriteScale, std::string_view markup);

  /// See Font::lines.
  [[nodiscard]] std::vector<Font::Line> lines(float width) const;
  [[nodiscard]] Vec2 measure(float width) const;
  /// The size of the text on one line, as a label that does not wrap draws it, newlines or not.
  [[nodiscard]] Vec2 measureLine() const;
  [[nodiscard]] bool empty() const { return cells_.empty(); }
  /// The first character that its font lacks, or "".
  [[nodiscard]] const std::string& missing() const { return missing_; }

 private:
  struct Cell {
    enum class Kind { glyph, ideograph, space, newline };
    Kind kind;
    size_t offset;
    Font::Glyph glyph;
    float kerning = 0;
  };

  void append(const Font& font, float scale, std::string_view text);
  /// Returns the line that starts at `cells_[first]`, and moves `first` to the next line.
  Font::Line takeLine(size_t& first, float width) const;

  std::vector<Cell> cells_;
  float lineHeight_;
  std::string missing_;
};

}  // namespace testd::engine::gui

#include "player_agent/engine/gui/typesetting.h"

#include <algorithm>
#include <array>
#include <utility>

#include "player_agent/engine/gui/text.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

/// Chinese, Japanese and Korean text may break before any character.
bool isIdeograph(char32_t code) {
  constexpr std::array<std::pair<char32_t, char32_t>, 9> blocks{{{0x1100, 0x11FF},
                                                                 {0x2E80, 0x2EFF},
                                                                 {0x3040, 0x30FF},
                                                                 {0x3400, 0x4DBF},
                                                                 {0x4E00, 0x9FFF},
                                                                 {0xAC00, 0xD7AF},
                                                                 {0xF900, 0xFAFF},
                                                                 {0xFF00, 0xFF60},
                                                                 {0x20000, 0x2FA1F}}};
  return std::ranges::any_of(blocks, [&](auto block) { return code >= block.first && code <= block.second; });
}

struct Tag {
  explicit Tag(std::string_view body) : name(lowercase(body.substr(0, body.find('=')))) {
    if (name.size() < body.size()) value = body.substr(name.size() + 1);
  }

  [[nodiscard]] bool isValid() const {
    if (name == "f" || name == "sprite") return !value.empty();
    if (name != "c") return name == "/c" || name == "/f";
    return (value.size() == 6 || value.size() == 8) &&
           value.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  }

  std::string name;
  std::string_view value;
};

}  // namespace

Paragraph::Paragraph(const Font& font, float scale, std::string_view text)
    : lineHeight_(font.lineHeight * scale) {
  append(font, scale, text);
}

Paragraph::Paragraph(const Atlas& atlas, const Font& font, float scale, float spriteScale,
                     std::string_view markup)
    : lineHeight_(font.lineHeight * scale) {
  std::vector<const Font*> fonts{&font};
  std::string run;
  const auto endRun = [&] { append(*fonts.back(), scale, std::exchange(run, {})); };
  while (!markup.empty()) {
    const bool isEscape = markup.starts_with("[[");
    const size_t close = markup[0] == '[' && !isEscape ? markup.find(']') : 0;
    const std::string_view piece = markup.substr(0, std::min(close, markup.size()) + 1);
    markup.remove_prefix(isEscape ? 2 : piece.size());
    const bool isTag = close != 0 && close != std::string_view::npos;
    const Tag tag(isTag ? piece.substr(1, close - 1) : "");
    if (!tag.isValid()) {
      run += piece;
      continue;
    }
    endRun();
    if (tag.name == "f") {
      const auto index = atlas.fontNamed(tag.value);
      fonts.push_back(index ? &atlas.font(*index) : &font);
    } else if (tag.name == "/f" && fonts.size() > 1) {
      fonts.pop_back();
    } else if (tag.name == "sprite") {
      const Vec2 size = atlas.spriteSize(tag.value) * spriteScale;
      if (size != Vec2(0)) cells_.push_back({Cell::Kind::glyph, 0, {size.x, size.x}});
      lineHeight_ = std::max(lineHeight_, size.y);
    }
  }
  endRun();
}

void Paragraph::append(const Font& font, float scale, std::string_view text) {
  if (!text.empty()) lineHeight_ = std::max(lineHeight_, font.lineHeight * scale);
  char32_t previous = 0;
  for (size_t at = 0, next = 0; at < text.size(); at = next) {
    next = nextCharacter(text, at);
    const char32_t code = codeOf(text.substr(at, next - at));
    if (code == '\n') {
      cells_.push_back({Cell::Kind::newline, at});
    } else if (code == ' ') {
      cells_.push_back({Cell::Kind::space, at, {font.space * scale}});
    } else if (const auto glyph = font.glyph(code)) {
      cells_.push_back({isIdeograph(code) ? Cell::Kind::ideograph : Cell::Kind::glyph,
                        at,
                        {glyph->advance * scale, glyph->width * scale},
                        font.kerning(previous, code) * scale});
    } else if (missing_.empty() && code > ' ') {
      missing_ = text.substr(at, next - at);
    }
    previous = code;
  }
}

Font::Line Paragraph::takeLine(size_t& first, float width) const {
  Font::Line line{first == 0 ? 0 : first < cells_.size() ? cells_[first].offset : cells_.back().offset + 1};
  // The last place where the line may break, and its width up to there.
  std::optional<std::pair<size_t, float>> gap;
  float pen = 0;
  size_t at = first;
  for (; at < cells_.size() && cells_[at].kind != Cell::Kind::newline; ++at) {
    const Cell& cell = cells_[at];
    if (at > first) pen += cell.kerning;
    if (cell.kind != Cell::Kind::space) {
      if (at > first && (cell.kind == Cell::Kind::ideograph || cells_[at - 1].kind == Cell::Kind::space))
        gap = {at, line.width};
      if (at > first && width > 0 && pen + cell.glyph.width > width) {
        std::tie(first, line.width) = gap.value_or(std::pair(at, line.width));
        return line;
      }
      line.width = std::max(line.width, pen + cell.glyph.width);
    }
    pen += cell.glyph.advance;
  }
  first = at + 1;
  return line;
}

std::vector<Font::Line> Paragraph::lines(float width) const {
  std::vector<Font::Line> all;
  for (size_t first = 0; first <= cells_.size();) all.push_back(takeLine(first, width));
  return all;
}

Vec2 Paragraph::measure(float width) const {
  const std::vector<Font::Line> all = lines(width);
  return {std::ranges::max(all, {}, &Font::Line::width).width, static_cast<float>(all.size()) * lineHeight_};
}

Vec2 Paragraph::measureLine() const {
  float width = 0;
  float lastKerning = 0;
  for (const Cell& cell : cells_) {
    width += cell.glyph.advance + cell.kerning;
    if (cell.kind < Cell::Kind::space) lastKerning = cell.kerning;
  }
  return {width - lastKerning, lineHeight_};
}

}  // namespace testd::engine::gui

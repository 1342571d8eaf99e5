#include "player_agent/engine/gui/true_type.h"

#include <algorithm>
#include <cmath>

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

namespace testd::engine::gui {
namespace {

/// stb_truetype checks no bounds, so a file that was cut short must be found here.
bool hasAllTables(std::string_view bytes) {
  constexpr size_t header = 12;
  constexpr size_t entry = 16;
  const auto number = [&](size_t at, size_t size) {
    size_t value = 0;
    for (const char byte : bytes.substr(at, size)) value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  };
  if (bytes.size() < header || bytes.size() < header + entry * number(4, 2)) return false;
  for (size_t at = header; at < header + entry * number(4, 2); at += entry) {
    if (number(at + 8, 4) + number(at + 12, 4) > bytes.size()) return false;
  }
  return true;
}

class FontFile final : public TrueType {
 public:
  explicit FontFile(std::string bytes) : bytes_(std::move(bytes)) {}

  bool open() {
    const auto* data = reinterpret_cast<const unsigned char*>(bytes_.data());
    if (!hasAllTables(bytes_) || stbtt_InitFont(&info_, data, 0) == 0) return false;
    stbtt_GetFontVMetrics(&info_, &ascent_, &descent_, &gap_);
    return ascent_ > descent_;
  }

  [[nodiscard]] std::optional<Font::Glyph> glyph(char32_t code, float height) const override {
    const float scale = stbtt_ScaleForPixelHeight(&info_, height);
    const int index = stbtt_FindGlyphIndex(&info_, static_cast<int>(code));
    int units = 0;
    int left = 0;
    int right = 0;
    stbtt_GetGlyphHMetrics(&info_, index, &units, nullptr);
    stbtt_GetGlyphBitmapBox(&info_, index, scale, scale, &left, nullptr, &right, nullptr);
    const float advance = static_cast<float>(units) * scale;
    return Font::Glyph{advance, std::max(std::round(advance), static_cast<float>(right - std::min(left, 0)))};
  }

  [[nodiscard]] float lineHeight(float height) const override {
    return static_cast<float>(ascent_ - descent_ + gap_) * stbtt_ScaleForPixelHeight(&info_, height);
  }

 private:
  const std::string bytes_;
  stbtt_fontinfo info_{};
  int ascent_ = 0;
  int descent_ = 0;
  int gap_ = 0;
};

}  // namespace

std::shared_ptr<const TrueType> TrueType::read(std::string bytes) {
  auto face = std::make_shared<FontFile>(std::move(bytes));
  return face->open() ? face : nullptr;
}

}  // namespace testd::engine::gui

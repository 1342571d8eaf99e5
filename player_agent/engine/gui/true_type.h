#pragma once

#include <memory>
#include <optional>
#include <string>

#include "player_agent/engine/gui/atlas.h"

namespace testd::engine::gui {

/// The metrics of a TrueType face. `height` is the distance from its ascent to its descent, in pixels.
class TrueType {
 public:
  /// Returns null unless `bytes` are a whole font file.
  static std::shared_ptr<const TrueType> read(std::string bytes);
  virtual ~TrueType() = default;

  [[nodiscard]] virtual std::optional<Font::Glyph> glyph(char32_t code, float height) const = 0;
  [[nodiscard]] virtual float lineHeight(float height) const = 0;
};

}  // namespace testd::engine::gui

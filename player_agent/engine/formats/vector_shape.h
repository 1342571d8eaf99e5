#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "player_agent/engine/math.h"

namespace testd::engine {

/// What scripts and bodies can observe of an .oshape.
struct VectorShape {
  /// The outer contour of each filled region. Holes, masks and strokes are left out.
  std::vector<std::vector<Vec2>> outlines;
  int morphs = 0;
};

/// Returns nullopt for a file that Orkige would not load.
std::optional<VectorShape> parseVectorShape(std::string_view text);

}  // namespace testd::engine

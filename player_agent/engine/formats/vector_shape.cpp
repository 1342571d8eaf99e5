#include "player_agent/engine/formats/vector_shape.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "player_agent/engine/formats/words.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

/// Follows an .oshape line by line. A `fill` opens a region, and `contour`, `hole` or `mask` announces the
/// `v` lines of one of its loops.
class ShapeReader {
 public:
  /// Returns false if the line is malformed or out of place.
  bool read(const std::vector<std::string_view>& line) {
    const auto number = [&](size_t at) { return at < line.size() ? parseNumber(line[at]) : std::nullopt; };
    const std::string_view key = line[0];
    if (key == "v") {
      const auto x = number(1);
      const auto y = number(2);
      if (x && y && inContour_) contour_.emplace_back(std::clamp(*x, -1e9, 1e9), std::clamp(*y, -1e9, 1e9));
      return x && y && pointsDue_-- > 0;
    }
    if (key == "version") return number(1) > 0;
    if (pointsDue_ > 0) return false;
    if (key == "fill") return number(4) && openRegion();
    if (key == "morph") return endShape() && ++shape_.morphs > 0;
    if (key == "stroke") return inRegion_ && contour_.empty() && (isStroke_ = line.size() > 5);
    if (key != "contour" && key != "hole" && key != "mask") return true;
    inContour_ = key == "contour";
    if (inContour_) contour_.clear();
    pointsDue_ = static_cast<int>(std::clamp(number(1).value_or(0), 0.0, 1e9));
    return inRegion_ && pointsDue_ >= (inContour_ ? 1 : 3);
  }

  std::optional<VectorShape> finish() {
    return pointsDue_ == 0 && endShape() ? std::optional(std::move(shape_)) : std::nullopt;
  }

 private:
  bool openRegion() {
    const bool closed = !inRegion_ || endShape();
    inRegion_ = true;
    return closed;
  }

  /// Closes the open region, of which the base shape and each morph need at least one.
  bool endShape() {
    std::vector<Vec2> loop = std::exchange(contour_, {});
    const bool isStroke = std::exchange(isStroke_, false);
    if (!std::exchange(inRegion_, false) || loop.size() < (isStroke ? 2 : 3)) return false;
    while (loop.size() > 1 && loop.back() == loop.front()) loop.pop_back();
    if (!isStroke && shape_.morphs == 0 && loop.size() > 2) shape_.outlines.push_back(std::move(loop));
    return true;
  }

  VectorShape shape_;
  std::vector<Vec2> contour_;
  int pointsDue_ = 0;
  bool inRegion_ = false;
  bool inContour_ = false;
  bool isStroke_ = false;
};

}  // namespace

std::optional<VectorShape> parseVectorShape(std::string_view text) {
  ShapeReader reader;
  for (const std::string_view line : split(text, '\n')) {
    const auto parts = words(line.substr(0, line.find('#')));
    if (!parts.empty() && !reader.read(parts)) return std::nullopt;
  }
  return reader.finish();
}

}  // namespace testd::engine

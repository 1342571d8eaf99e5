#pragma once

#include <utility>

#include "player_agent/engine/components/component.h"

namespace testd::engine {

/// A polyline, of which scripts can read back only the number of points.
class Line final : public Component {
 public:
  void begin() { staged_ = 0; }
  void add() { staged_ += staged_ < INT32_MAX ? 1 : 0; }
  /// Replaces the old points with those added since `begin`.
  void commit() { set("pointCount", staged_); }

  /// The mesh follows a change only at the next update, unless there has been none yet.
  [[nodiscard]] int vertexCount() const { return built_; }
  [[nodiscard]] int64_t rebuildCount() const { return rebuilds_; }

  void set(std::string_view property, Value value) override {
    const bool reshapes = property == "pointCount" || (property == "mode" && value != get(property));
    Component::set(property, std::move(value));
    isStale_ = isStale_ || reshapes;
    if (reshapes && !started()) build();
  }

 private:
  void update(double /*dt*/) override {
    // Orkige lets a rebuilt mesh be drawn once before it changes it again.
    if (isStale_ && !std::exchange(isFresh_, false)) build();
  }

  void build() {
    isStale_ = false;
    const int points = getAs<int>("pointCount");
    const int mode = getAs<int>("mode");
    if (points == built_ && (points == 0 || (started() && mode == builtMode_))) return;
    // A line needs at least two points. In segment mode, an unpaired last point is not counted.
    built_ = points < 2 ? 0 : points - (mode == 1 ? points % 2 : 0);
    builtMode_ = mode;
    isFresh_ = true;
    ++rebuilds_;
  }

  int staged_ = 0;
  int built_ = 0;
  int builtMode_ = 0;
  int64_t rebuilds_ = 0;
  bool isStale_ = false;
  bool isFresh_ = false;
};

}  // namespace testd::engine

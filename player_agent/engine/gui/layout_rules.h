#pragma once

#include <string_view>

#include "player_agent/engine/math.h"

namespace testd::engine::gui {

/// In the window's pixels, from its top left corner.
struct Rect {
  /// The edges count as inside.
  [[nodiscard]] bool contains(Vec2 point) const { return touches({point, Vec2(0)}); }
  [[nodiscard]] bool touches(const Rect& other) const {
    return glm::all(glm::greaterThanEqual(other.position + other.size, position)) &&
           glm::all(glm::lessThanEqual(other.position, position + size));
  }

  Vec2 position{0};
  Vec2 size{0};
};

/// How a widget is placed in its parent, and how it places its children. Lengths are in design units.
struct LayoutRules {
  enum class Flow { none, horizontal, vertical, grid };
  enum class Constraint { flexible, columns, rows };

  /// These take the names that scripts and .oui files use, and return false for an unknown one.
  bool setAnchorPreset(std::string_view name);
  bool setFlow(std::string_view name);
  bool setAlignment(std::string_view name);
  bool setConstraint(std::string_view name);
  void setFit(std::string_view horizontal, std::string_view vertical);

  /// The size beyond what the anchors span, and the offset of the pivot from them.
  [[nodiscard]] Vec2 sizeDelta() const { return offsetMax - offsetMin; }
  [[nodiscard]] Vec2 anchoredPosition() const { return offsetMin + pivot * sizeDelta(); }
  void setSizeDelta(Vec2 size) { place(anchoredPosition(), size); }
  void setAnchoredPosition(Vec2 position) { place(position, sizeDelta()); }
  void place(Vec2 position, Vec2 size) {
    offsetMin = position - pivot * size;
    offsetMax = offsetMin + size;
  }

  /// Fractions of the parent's rectangle.
  Vec2 anchorMin{0};
  Vec2 anchorMax{0};
  /// A fraction of the widget's own rectangle.
  Vec2 pivot{0};
  /// From the anchors to the widget's corners.
  Vec2 offsetMin{0};
  Vec2 offsetMax{0};
  bool usesSafeArea = false;
  /// On each axis, whether the widget takes the size of its content.
  glm::bvec2 fits{false};

  Flow flow = Flow::none;
  /// Left and top, and right and bottom.
  Vec2 paddingMin{0};
  Vec2 paddingMax{0};
  /// `y` is for the rows of a grid, if it is positive.
  Vec2 spacing{0};
  /// Where a row or a column puts its children across its direction, from 0 to 1.
  float alignment = 0;
  bool stretchesChildren = false;
  Vec2 cellSize{100};
  Constraint constraint = Constraint::flexible;
  int constraintCount = 0;
};

}  // namespace testd::engine::gui

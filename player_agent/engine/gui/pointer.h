#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/math.h"

namespace testd::engine::gui {

class Manager;
class Widget;

/// A test's clicks. They go by id, since nothing is laid out.
class Pointer {
 public:
  explicit Pointer(Manager& manager) : manager_(manager) {}

  /// Queues a click for the next frame; `index` is the item to pick in a select menu or a slider. Returns
  /// why a player could not click there, and then queues nothing.
  [[nodiscard]] std::optional<std::string> click(Widget& widget, std::optional<int> index);
  /// Before step 1. A click whose widget can no longer take it is dropped, with a warning.
  void land();

  /// Whether a widget that can be seen covers the point, by the geometry that it was given.
  [[nodiscard]] bool isOverWidget(Vec2 point) const;

 private:
  struct Click {
    std::shared_ptr<Widget> widget;
    std::optional<int> index;
  };

  [[nodiscard]] std::optional<std::string> whyHidden(const Widget& widget) const;
  [[nodiscard]] std::optional<std::string> obstacle(const Widget& widget) const;
  void press(Widget& widget, std::optional<int> index);

  Manager& manager_;
  std::vector<Click> queue_;
};

}  // namespace testd::engine::gui

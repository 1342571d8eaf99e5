#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/math.h"
#include "player_agent/engine/world/pointing.h"

namespace testd::engine::gui {

class Manager;
class Widget;

/// Delivers what the mouse and fingers do to the widgets, and turns a test's clicks into that.
class Pointer {
 public:
  explicit Pointer(Manager& manager) : manager_(manager) {}

  /// Queues a click for the next frame. `index` is the item to pick in a select menu or a slider. If the
  /// widget's state keeps a user from clicking it, this queues nothing and returns the reason.
  [[nodiscard]] std::optional<std::string> click(Widget& widget, std::optional<int> index);
  /// The same, at a point given as a fraction of the widget's size.
  [[nodiscard]] std::optional<std::string> click(Widget& widget, std::optional<int> index, Vec2 fraction);
  /// Delivers the queued clicks as a frame starts. One that is no longer possible is dropped with a warning.
  void land();
  /// As in Orkige, every widget gets the event, from the top down to the first modal.
  void deliver(Phase phase, Vec2 point);
  /// Whether any widget has the point, visible or not.
  [[nodiscard]] bool isOverWidget(Vec2 point) const;

  [[nodiscard]] std::optional<std::string> whyHidden(const Widget& widget) const;
  /// Returns what keeps an interactive widget from taking input, wherever it is.
  [[nodiscard]] std::optional<std::string> obstacle(const Widget& widget) const;

 private:
  struct Click {
    std::shared_ptr<Widget> widget;
    std::optional<int> index;
    Vec2 fraction;
    /// The "file:line: " of the test that clicked.
    std::string where;
  };

  Manager& manager_;
  std::vector<Click> queue_;
};

}  // namespace testd::engine::gui

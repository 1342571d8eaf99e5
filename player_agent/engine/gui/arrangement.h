#pragma once

#include <vector>

#include "player_agent/engine/gui/layout_rules.h"

namespace testd::engine::gui {

class Manager;
class Widget;

/// Where the layout puts a widget.
struct Placed {
  Widget* widget;
  Rect rect;
  /// The height that its first child would like, or else its own. A scroll view scrolls over that.
  float contentHeight;
};

/// Lays out every widget that has layout rules, and changes none of them.
std::vector<Placed> arrange(const Manager& manager);

}  // namespace testd::engine::gui

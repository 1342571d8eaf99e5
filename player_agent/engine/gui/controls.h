#pragma once

#include "player_agent/engine/gui/layout_rules.h"
#include "player_agent/engine/world/pointing.h"

/// How each kind of widget reacts to a pointer.
namespace testd::engine::gui {

class Widget;

/// The parts of a select menu or a slider, from left to right.
struct Stepper {
  explicit Stepper(const Rect& whole);

  /// Where a slider's pin is for each of its items.
  [[nodiscard]] Rect pin(size_t item, size_t count) const;

  Rect caption;
  Rect previous;
  Rect value;
  Rect next;
};

/// Returns true if the widget keeps the event from those below it.
bool react(Widget& widget, Phase phase, Vec2 point);

}  // namespace testd::engine::gui

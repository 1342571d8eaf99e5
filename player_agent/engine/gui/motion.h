#pragma once

#include "player_agent/engine/gui/widget.h"
#include "player_agent/engine/world/tween.h"

/// Tweens of widgets, and the transitions that are made of them.
namespace testd::engine::gui {

/// Tweens a channel from its current value to `to`, and cancels its previous tween. `timing` needs no
/// `apply`. If `caller` is null, the tween belongs to the engine.
std::shared_ptr<Tween> animate(Widget& widget, Channel channel, Vec2 to, TweenSpec timing,
                               const Caller* caller);

[[nodiscard]] bool isAnimated(const Widget& widget);
/// Cancels the widget's tweens, and leaves its values as they are.
void stopAnimating(Widget& widget);
/// Sets the group alpha, and cancels any tween of it. Kept for 0.1.0's headers.
void snapAlpha(Widget& widget, float alpha);

/// Whether `text` has a clause that animates anything.
[[nodiscard]] bool isTransition(std::string_view text);
/// Each plays the widget's transition, or sets the group alpha at once if it has none.
void playEnter(Widget& widget);
void playExit(Widget& widget);
/// Plays the enter transition of a widget that is not hidden.
void reveal(Widget& widget);

}  // namespace testd::engine::gui

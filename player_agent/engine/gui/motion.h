#pragma once

#include "player_agent/engine/gui/widget.h"
#include "player_agent/engine/world/tween.h"

/// Tweens of widgets, and the transitions that are made of them.
namespace testd::engine::gui {

/// Tweens a channel from its value now to `to`, in place of any tween that it has. `timing` needs no `apply`.
/// With no caller the tween is the engine's own.
std::shared_ptr<Tween> animate(Widget& widget, Channel channel, Vec2 to, TweenSpec timing,
                               const Caller* caller);

[[nodiscard]] bool isAnimated(const Widget& widget);
/// Cancels its tweens, and leaves it as it is.
void stopAnimating(Widget& widget);
/// Sets the group alpha, over any tween of it.
void snapAlpha(Widget& widget, float alpha);

/// Each plays the widget's transition, or sets the group alpha at once if it has none.
void playEnter(Widget& widget);
void playExit(Widget& widget);

}  // namespace testd::engine::gui

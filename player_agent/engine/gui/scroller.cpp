#include "player_agent/engine/gui/scroller.h"

#include <cmath>

#include "player_agent/engine/gui/widget.h"

namespace testd::engine::gui {
namespace {

/// How far a drag can pull beyond an end, in pixels.
constexpr float mostStretch = 180;
/// The parts of the velocity, and of the stretch, that are left after a second.
constexpr float velocityLeft = 0.0025F;
constexpr float stretchLeft = 2e-7F;
/// Less than these counts as none.
constexpr float leastVelocity = 8;
constexpr float leastStretch = 0.5F;

}  // namespace

float Scroller::withinRange(float offset) const { return 0 - bounded(-offset, 0, range()); }

void Scroller::setExtents(float view, float content) {
  view_ = view;
  content_ = content;
  if (!pointer_) offset_ = withinRange(offset_);
}

void Scroller::jumpTo(float offset) {
  lastOffset_ = offset_ = withinRange(offset);
  velocity_ = 0;
}

void Scroller::grab(float y) {
  if (range() <= 0) return;
  pointer_ = y;
  lastOffset_ = offset_;
  velocity_ = 0;
}

void Scroller::dragTo(float y) {
  if (!pointer_ || y == *pointer_) return;
  const float wanted = offset_ + (y - std::exchange(*pointer_, y));
  const float beyond = wanted - withinRange(wanted);
  offset_ = withinRange(wanted) + beyond * mostStretch / (std::abs(beyond) + mostStretch);
}

void Scroller::advance(float seconds) {
  const float nearest = withinRange(offset_);
  if (pointer_) {
    velocity_ = 0.2F * velocity_ + 0.8F * (offset_ - std::exchange(lastOffset_, offset_)) / seconds;
  } else if (offset_ != nearest) {
    const float stretch = (offset_ - nearest) * std::pow(stretchLeft, seconds);
    offset_ = nearest + (std::abs(stretch) < leastStretch ? 0 : stretch);
    velocity_ = 0;
  } else if (std::abs(velocity_) > leastVelocity) {
    const float wanted = offset_ + velocity_ * seconds;
    offset_ = withinRange(wanted);
    velocity_ = offset_ == wanted ? velocity_ * std::pow(velocityLeft, seconds) : 0;
  }
}

}  // namespace testd::engine::gui

#include "player_agent/engine/gui/controls.h"

#include <algorithm>
#include <cmath>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/motion.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine::gui {
namespace {

void setState(Widget& button, ButtonState state) {
  const bool wasDown = std::exchange(button.buttonState, state) == ButtonState::down;
  if (!button.pressFeedback || wasDown == (state == ButtonState::down)) return;
  if (wasDown) {
    animate(button, Channel::scale, Vec2(1), {.seconds = 0.18, .ease = easeNamed("backOut")}, nullptr);
    return;
  }
  if (const auto& tween = button.tweens.at(static_cast<size_t>(Channel::scale))) tween->cancel();
  button.scale = Vec2(0.94);
}

/// A click is a press inside and a release, with no move to the outside between them.
void reactAsButton(Widget& button, const std::string& id, Phase phase, bool isInside) {
  if (!button.layer->visible) return;
  if (phase == Phase::down && isInside) setState(button, ButtonState::down);
  if (phase == Phase::move && !isInside) setState(button, ButtonState::up);
  if (phase == Phase::move && isInside && button.buttonState == ButtonState::up)
    setState(button, ButtonState::over);
  if (phase != Phase::up || button.buttonState != ButtonState::down) return;
  setState(button, ButtonState::over);
  button.latch = true;
  button.manager.world().events.emit("gui.clicked", {{{"id", id}}});
}

void reactAsStepper(Widget& widget, Phase phase, Vec2 point) {
  const Stepper parts(widget.rect());
  const size_t count = widget.items.size();
  reactAsButton(widget, widget.valueButtonId, phase, parts.value.contains(point));
  if (phase == Phase::up) {
    widget.isPinHeld = false;
  } else if (phase == Phase::move) {
    if (!widget.isPinHeld) return;
    const auto distance = [&](size_t item) { return glm::distance(point, parts.pin(item, count).position); };
    size_t nearest = 0;
    for (size_t item = 1; item < count; ++item) nearest = distance(item) < distance(nearest) ? item : nearest;
    widget.selectItem(static_cast<int>(nearest), true);
  } else if (widget.kind == WidgetKind::slider && count > 1 &&
             parts.pin(static_cast<size_t>(widget.selected), count).contains(point)) {
    widget.isPinHeld = true;
  } else if (parts.previous.contains(point) || parts.next.contains(point)) {
    widget.selectItem(widget.selected + (parts.next.contains(point) ? 1 : -1), true);
  }
}

void reactAsScrollView(Widget& view, Phase phase, Vec2 point) {
  const float before = view.scroll();
  if (phase == Phase::down && view.rect().contains(point)) view.scroller.grab(point.y);
  if (phase == Phase::move) view.scroller.dragTo(point.y);
  if (phase == Phase::up) view.scroller.release();
  if (view.scroll() != before) view.manager.isLayoutDue = true;
}

void toggle(Widget& checkBox) {
  const auto group = checkBox.group.lock();
  group && group->alive() ? group->press(checkBox) : checkBox.setChecked(!checkBox.checked, true);
}

}  // namespace

Stepper::Stepper(const Rect& whole) {
  const float inset = std::floor(whole.size.y * 0.12F);
  const Vec2 inner = whole.size - 2 * inset;
  const float height = std::max(inner.y, 4.0F);
  const float arrow = std::floor(std::min(height, std::max(inner.x, 0.0F) * 0.15F));
  const float field = std::max(std::floor(inner.x / 2 - arrow), 4.0F);
  next = {glm::floor(whole.position + Vec2(whole.size.x - inset - arrow, (whole.size.y - height) / 2)),
          {arrow, height}};
  value = {next.position - Vec2(field, 0), {field, height}};
  previous = {value.position - Vec2(arrow, 0), next.size};
  caption = {whole.position + Vec2(2 * inset, 0),
             {std::max(previous.position.x - whole.position.x - 4 * inset, 0.0F), whole.size.y}};
}

Rect Stepper::pin(size_t item, size_t count) const {
  const float width = std::floor(std::max(value.size.y / 2, 4.0F));
  const float along = static_cast<float>(item) / static_cast<float>(count - 1);
  return {glm::floor(value.position + Vec2(along * (value.size.x - width), 0)), {width, value.size.y}};
}

bool react(Widget& widget, Phase phase, Vec2 point) {
  Modals& modals = widget.manager.modals;
  const bool isInside = widget.rect().contains(point);
  const bool isPressed = phase == Phase::down && isInside;
  switch (widget.kind) {
    case WidgetKind::dropDown:
      if (isPressed && widget.layer->visible) modals.requestMenu(widget);
      [[fallthrough]];
    case WidgetKind::button:
      reactAsButton(widget, widget.id, phase, isInside);
      break;
    case WidgetKind::checkBox:
      if (isPressed) toggle(widget);
      break;
    case WidgetKind::selectMenu:
    case WidgetKind::slider:
      reactAsStepper(widget, phase, point);
      break;
    case WidgetKind::textEntry:
      if (isPressed) widget.manager.focus = share(widget);
      break;
    case WidgetKind::scrim:
      for (const Modal& modal : modals.open()) {
        if (phase == Phase::down && widget.layer->visible && modal.lightDismiss &&
            modal.scrimId() == widget.id)
          modals.dismiss(modal.id);
      }
      return widget.layer->visible;
    default:
      reactAsScrollView(widget, phase, point);
  }
  return false;
}

}  // namespace testd::engine::gui

#include "player_agent/engine/gui/pointer.h"

#include <fmt/core.h>

#include "player_agent/engine/gui/controls.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine::gui {
namespace {

std::optional<std::string> whyNotAnItem(const Widget& widget, int index) {
  if (widget.kind == WidgetKind::dropDown)
    return fmt::format("a dropdown takes no index: click it, and then '{}.menu.opt{}'", widget.id, index);
  if (!widget.hasItems()) return fmt::format("it is a {}, which takes no index", nameOf(widget.kind));
  if (index >= 0 && static_cast<size_t>(index) < widget.items.size()) return std::nullopt;
  return fmt::format("it has no item {}: there are {}, counted from 0", index, widget.items.size());
}

std::string whoDisabled(const Widget& widget) {
  const std::string& place = widget.disabledAt.empty() ? widget.origin : widget.disabledAt;
  if (!place.ends_with(": ")) return "";
  return fmt::format(" ({} {})", widget.disabledAt.empty() ? "as made at" : "by",
                     place.substr(0, place.size() - 2));
}

}  // namespace

std::optional<std::string> Pointer::whyHidden(const Widget& widget) const {
  if (manager_.viewsHidden) return "it is hidden by hideAllViews";
  if (!widget.layer->visible) return fmt::format("it is hidden with its layer (z {})", widget.z);
  const float alpha = widget.effectiveAlpha();
  if (alpha >= faintest) return std::nullopt;
  const Widget* cause = &widget;
  for (const Widget* each = &widget; each != nullptr; each = each->parent()) {
    if (each->alpha < cause->alpha) cause = each;
  }
  return fmt::format("it is hidden: its effective alpha is {:.3g}{}", alpha,
                     cause != &widget ? fmt::format(", through its ancestor '{}'", cause->id) : "");
}

std::optional<std::string> Pointer::obstacle(const Widget& widget) const {
  if (!widget.alive()) return "it has been destroyed";
  if (!widget.interactive()) return fmt::format("it is a {}, which is not interactive", nameOf(widget.kind));
  if (!manager_.takesInput() || !manager_.world().devices().enabled) return "input events are off";
  if (auto why = whyHidden(widget)) return why;
  if (const Widget* cause = widget.disabledBy())
    return (cause == &widget ? "it is disabled" : fmt::format("its ancestor '{}' is disabled", cause->id)) +
           whoDisabled(*cause);
  const Modal* modal = manager_.modals.blocking();
  if (modal != nullptr && widget.z <= modal->z && widget.id != modal->scrimId())
    return fmt::format("it is under the modal '{}'", modal->id);
  return std::nullopt;
}

std::optional<std::string> Pointer::click(Widget& widget, std::optional<int> index) {
  return click(widget, index, Vec2(0.5));
}

std::optional<std::string> Pointer::click(Widget& widget, std::optional<int> index, Vec2 fraction) {
  std::optional<std::string> why = obstacle(widget);
  if (!why && index) why = whyNotAnItem(widget, *index);
  if (why) return why;
  checkRoom(queue_.size(), "clicks");
  queue_.push_back({share(widget), index, fraction, currentLine(manager_.world().runtime().lua()).prefix()});
  return std::nullopt;
}

void Pointer::land() {
  for (const Click& each : std::exchange(queue_, {})) {
    Widget& widget = *each.widget;
    if (const auto why = obstacle(widget)) {
      manager_.world().warn(
          fmt::format("{}the click on '{}' was lost: by the next frame, {}", each.where, widget.id, *why));
    } else if (each.index) {
      manager_.focus.reset();
      widget.selectItem(*each.index, true);
    } else {
      const Vec2 point = widget.position + widget.size * each.fraction;
      for (const Phase phase : {Phase::down, Phase::up})
        manager_.world().devices().injectMouse(phase, 0, point);
    }
  }
}

void Pointer::deliver(Phase phase, Vec2 point) {
  if (!manager_.takesInput()) return;
  if (phase == Phase::down) manager_.focus.reset();
  for (const auto& [order, widget] : manager_.controls()) {
    if (widget->acceptsInput() && react(*widget, phase, point)) return;
  }
}

bool Pointer::isOverWidget(Vec2 point) const {
  return std::ranges::any_of(manager_.widgets(),
                             [&](const auto& each) { return each.second->rect().contains(point); });
}

}  // namespace testd::engine::gui

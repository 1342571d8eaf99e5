#include "player_agent/engine/gui/appearance.h"

#include <fmt/core.h>

#include "player_agent/engine/gui/arrangement.h"
#include "player_agent/engine/gui/controls.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/text_entry.h"

namespace testd::engine::gui {
namespace {

Vec2 sizeOfText(const Widget& widget, std::string_view text, float width) {
  const Paragraph paragraph = widget.typeset(text);
  const bool wraps = widget.wraps && width > 0;
  const bool hasLines = wraps || widget.markup || widget.kind == WidgetKind::textbox;
  return hasLines ? paragraph.measure(wraps ? width : 0) : paragraph.measureLine();
}

/// `room` is zero on an axis that has no limit.
std::optional<std::string> whyCut(const Widget& widget, const std::string& text, Vec2 room) {
  if (const std::string missing = widget.typeset(text).missing(); !missing.empty())
    return fmt::format("font {} has no '{}' for \"{}\"", widget.font, missing, text);
  Vec2 drawn = sizeOfText(widget, text, room.x);
  // One line ends with its last glyph, which is narrower than that glyph's advance.
  if (text.find('\n') == std::string::npos) drawn.x = std::min(drawn.x, widget.typeset(text).measure(0).x);
  for (int axis = 0; axis < 2; ++axis) {
    if (text.empty() || room[axis] <= 0 || std::floor(drawn[axis]) <= room[axis]) continue;
    return fmt::format("\"{}\" is {:.0f} pixels {}, and has {:.0f}", text, drawn[axis],
                       axis == 0 ? "wide" : "high", room[axis]);
  }
  return std::nullopt;
}

}  // namespace

Appearance::Appearance(const Manager& manager) : manager_(manager) {
  if (!manager.isLayoutDue) return;
  for (const Placed& each : arrange(manager))
    moved_[each.widget] = {glm::floor(each.rect.position), glm::floor(each.rect.size)};
}

Rect Appearance::boxOf(const Widget& widget) const {
  const auto found = moved_.find(&widget);
  return found != moved_.end() ? found->second : Rect{widget.position, widget.size};
}

Rect Appearance::rectOf(const Widget& widget) const {
  const Rect box = boxOf(widget);
  if (!widget.isText()) return box;
  const Vec2 size = widget.text.empty() ? Vec2(0) : sizeOfText(widget, widget.text, box.size.x);
  const Vec2 alignment = Vec2(glm::ivec2(widget.alignment % 3, widget.alignment / 3)) / 2.0F;
  return {glm::floor(box.position + (box.size - size) * alignment), size};
}

const Widget* Appearance::clipperOf(const Widget& widget) const {
  const auto clips = [&](const Widget& view) {
    return view.scrolls() && view.layout && view.layer == widget.layer && &view != &widget;
  };
  for (const Widget* each = widget.parent(); each != nullptr; each = each->parent()) {
    if (clips(*each)) return each;
  }
  if (widget.scrolls()) return nullptr;
  for (const auto& [serial, view] : manager_.scrolling()) {
    if (clips(*view)) return view;
  }
  return nullptr;
}

std::optional<std::string> Appearance::whyTextIsCut(const Widget& widget) const {
  if (!widget.styled || widget.scrolls()) return std::nullopt;
  const Rect box = boxOf(widget);
  switch (widget.kind) {
    case WidgetKind::selectMenu:
    case WidgetKind::slider:
      if (auto why = whyCut(widget, widget.text, Stepper(box).caption.size)) return why;
      return widget.items.empty() ? std::nullopt
                                  : whyCut(widget, widget.shownText(), Stepper(box).value.size);
    case WidgetKind::checkBox:
      return whyCut(
          widget, widget.text,
          {std::max(box.size.x - (widget.hasMark ? widget.checkBoxMargins() : 0), 1.0F), box.size.y});
    case WidgetKind::textEntry:
      return whyCut(widget, widget.text, {box.size.x - entryPadding * 2, 0});
    default:
      return whyCut(widget, widget.text, box.size);
  }
}

}  // namespace testd::engine::gui

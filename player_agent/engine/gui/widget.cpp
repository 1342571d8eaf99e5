#include "player_agent/engine/gui/widget.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/text_entry.h"
#include "player_agent/engine/search.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"

namespace testd::engine::gui {

const char* nameOf(WidgetKind kind) {
  constexpr std::array names{"GuiLabel",     "GuiTextbox",   "GuiDecorWidget", "GuiProgressBar",
                             "GuiButton",    "GuiDropDown",  "GuiCheckBox",    "GuiSelectMenu",
                             "GuiSlider",    "GuiTextEntry", "GuiScrollView",  "GuiListView",
                             "GuiModalScrim"};
  return names.at(static_cast<size_t>(kind));
}

Widget::Widget(Manager& owner, WidgetSpec spec, uint64_t order)
    : WidgetSpec(std::move(spec)),
      manager(owner),
      serial(order),
      layer(owner.layer(atlas, z)),
      sheet_(owner.atlas(atlas)),
      hasCaption_(!text.empty() || (kind != WidgetKind::button && kind != WidgetKind::dropDown)) {
  styled = kind != WidgetKind::decor && kind != WidgetKind::scrollView && kind != WidgetKind::scrim;
  if (styled && hasCaption_ && !sheet_.fonts.contains(font))
    throw ScriptError(fmt::format("'{}' has font {}, which the atlas '{}' lacks", id, font, atlas));
  if (kind == WidgetKind::selectMenu || kind == WidgetKind::slider) selected = -1;
  if (isText() || scrolls()) return;

  const std::string drawn = kind == WidgetKind::checkBox && !hasMark ? sprite + "_off" : sprite;
  const bool isSolid = drawn.empty() || drawn == "none";
  const bool needsSize = size == Vec2(0) && kind != WidgetKind::textEntry;
  if (!isSolid && !sheet_.sprites.contains(drawn)) {
    const std::string problem =
        fmt::format("'{}' has the sprite '{}', which the atlas '{}' lacks", id, drawn, atlas);
    std::string hint = didYouMean(drawn, keysOf(sheet_.sprites));
    if (!hint.empty()) hint.insert(0, "; ");
    if (needsSize) throw ScriptError(problem + ", and no size of its own" + hint);
    manager.world().warn(origin + problem + hint);
  }
  if (needsSize) size = isSolid ? Vec2(1) : sheet_.spriteSize(drawn);
}

std::string Widget::deadText() const {
  return fmt::format("widget handle is dead ({} '{}')", nameOf(kind), id);
}

bool Widget::hasItems() const {
  return kind == WidgetKind::dropDown || kind == WidgetKind::selectMenu || kind == WidgetKind::slider;
}

Widget* Widget::parent() const {
  const auto held = parent_.lock();
  return held && held->alive() ? held.get() : nullptr;
}

void Widget::setParent(Widget* other) {
  const auto refuse = [&](const char* why) {
    return ScriptError(fmt::format("'{}' cannot be the parent of '{}': {}", other->id, id, why));
  };
  if (other != nullptr && &other->manager != &manager) throw refuse("it is in another world");
  constexpr int maxAncestors = 256;
  int ancestors = 0;
  for (const Widget* each = other; each != nullptr; each = each->parent()) {
    if (each == this) throw refuse("that would make a cycle");
    if (++ancestors > maxAncestors) throw refuse("it is nested too deeply");
  }
  editLayout();
  parent_ = other != nullptr ? share(*other) : nullptr;
}

float Widget::effectiveAlpha() const {
  float product = 1;
  for (const Widget* each = this; each != nullptr; each = each->parent()) product *= each->alpha;
  return product;
}

const Widget* Widget::disabledBy() const {
  const Widget* each = this;
  while (each != nullptr && each->enabled) each = each->parent();
  return each;
}

bool Widget::acceptsInput() const {
  return disabledBy() == nullptr && !(alphaBlocksInput && effectiveAlpha() < faintest);
}

const Font& Widget::metrics() const { return sheet_.font(drawnFont_); }

void Widget::setFont(int index) {
  if (std::exchange(font, index) != index) manager.isLayoutDue = true;
  if (sheet_.fonts.contains(index)) drawnFont_ = index;
  setTextStyle(textScale, markup);
}

void Widget::setTextStyle(float factor, bool hasTags) {
  if (factor > 0 && std::exchange(textScale, factor) != factor) manager.isLayoutDue = true;
  if (std::exchange(markup, hasTags) != hasTags) manager.isLayoutDue = true;
  if (kind == WidgetKind::textEntry) followCaret(*this);
  rows.restyle();
}

Paragraph Widget::typeset(std::string_view content) const {
  const float factor = manager.uiScale * textScale;
  const bool hasTags = kind == WidgetKind::textbox || (markup && kind != WidgetKind::textEntry);
  return hasTags ? Paragraph(sheet_, metrics(), factor, textScale, content)
                 : Paragraph(metrics(), factor, content);
}

Vec2 Widget::measuredSize() const {
  // A textbox learns its size when it is first drawn.
  if (!isText() || (kind == WidgetKind::textbox && serial > manager.widgetsDrawn())) return size;
  if (kind == WidgetKind::textbox || (wraps && size.x > 0))
    return {kind == WidgetKind::label ? size.x : preferredSize().x, preferredSize().y};
  return markup ? preferredSize() : typeset(text).measureLine();
}

float Widget::checkBoxMargins() const {
  const float margin = 10 * manager.uiScale;
  if (!hasMark) return 2 * margin;
  const Vec2 mark = sheet_.spriteSize("checkbox_off") * manager.uiScale;
  return 3 * margin + std::max(std::min(std::max(mark.x, mark.y), size.y), 1.0F);
}

Vec2 Widget::preferredSize() const {
  if (!isText() && kind != WidgetKind::checkBox) return size;
  const Paragraph paragraph = typeset(text);
  if (paragraph.empty() && (kind == WidgetKind::textbox ? wraps : markup))
    throw ScriptError(
        fmt::format("Orkige crashes on measuring '{}', whose markup has no text; give it a space", id));
  const Vec2 block = paragraph.measure(wraps ? size.x : 0);
  Vec2 wanted = markup || kind == WidgetKind::textbox ? block : paragraph.measureLine();
  if (wraps) wanted.y = block.y;
  return isText() ? wanted : glm::max(size, wanted + Vec2(checkBoxMargins(), 0));
}

std::optional<float> Widget::wrappedHeight(float width) const {
  return isText() && wraps ? std::optional(typeset(text).measure(width).y) : std::nullopt;
}

LayoutRules& Widget::editLayout() {
  manager.isLayoutDue = true;
  if (!layout) {
    const float toDesign = manager.layoutScale > 0 ? 1 / manager.layoutScale : 1;
    layout = {.offsetMin = position * toDesign, .offsetMax = (position + measuredSize()) * toDesign};
  }
  return *layout;
}

void Widget::moveTo(Vec2 place) { position = place; }

void Widget::resize(Vec2 extent) {
  size = extent;
  if (kind == WidgetKind::textEntry) followCaret(*this);
}

const std::string& Widget::shownText() const {
  return selected >= 0 && static_cast<size_t>(selected) < items.size() ? items[static_cast<size_t>(selected)]
                                                                       : text;
}

void Widget::setCaption(std::string_view caption) {
  if (hasCaption_) text = caption;
}

void Widget::setChecked(bool state, bool notify) {
  checked = state;
  if (notify) manager.world().events.emit("gui.toggled", {{{"id", id}, {"state", state}}});
}

void Widget::setProgress(float percent) { progress = bounded(std::ceil(percent), 0, 100); }

void Widget::setItems(std::vector<std::string> all) {
  items = std::move(all);
  if (kind == WidgetKind::dropDown) selected = 0;
  selectItem(0, false);
}

void Widget::selectItem(int index, bool notify) {
  if (index < 0 || static_cast<size_t>(index) >= items.size()) return;
  const bool changes = std::exchange(selected, index) != index;
  if (kind == WidgetKind::dropDown) {
    setCaption(shownText());
  } else if (changes && notify) {
    manager.world().events.emit("gui.valueChanged", {{{"id", id}, {"value", static_cast<double>(index)}}});
  }
}

void Widget::setScroll(float offset) {
  scroller.jumpTo(offset);
  manager.isLayoutDue = true;
}

}  // namespace testd::engine::gui

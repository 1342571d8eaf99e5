#include <fmt/core.h>

#include "player_agent/engine/api/gui.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/engine/gui/text_entry.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {

using gui::LayoutRules;
using gui::Widget;
using gui::WidgetKind;

/// A binding's parameter type that accepts only a widget of one of these kinds.
template <WidgetKind... kinds>
struct WidgetOf {
  static bool admits(WidgetKind kind) { return ((kind == kinds) || ...); }
  Widget* operator->() const { return &widget; }
  Widget& widget;
};

template <class P>
requires requires { P::admits(WidgetKind::label); }
P read(Call& call) {
  auto& widget = read<Widget&>(call);
  if (P::admits(widget.kind)) return {widget};
  throw ScriptError(fmt::format("widget '{}' is a {}, which has no {}", widget.id, nameOf(widget.kind),
                                call.binding().name()));
}

namespace {

using Label = WidgetOf<WidgetKind::label>;
using Decor = WidgetOf<WidgetKind::decor>;
using Button = WidgetOf<WidgetKind::button, WidgetKind::dropDown>;
using Skinned = WidgetOf<WidgetKind::decor, WidgetKind::button, WidgetKind::dropDown>;
using DropDown = WidgetOf<WidgetKind::dropDown>;
using CheckBox = WidgetOf<WidgetKind::checkBox>;
using Menu = WidgetOf<WidgetKind::selectMenu, WidgetKind::slider>;
using Choice = WidgetOf<WidgetKind::dropDown, WidgetKind::selectMenu, WidgetKind::slider>;
using Bar = WidgetOf<WidgetKind::progressBar>;
using Captioned = WidgetOf<WidgetKind::button, WidgetKind::dropDown, WidgetKind::selectMenu,
                           WidgetKind::slider, WidgetKind::progressBar>;
using Entry = WidgetOf<WidgetKind::textEntry>;
using Scrolling = WidgetOf<WidgetKind::scrollView, WidgetKind::listView>;
using ListView = WidgetOf<WidgetKind::listView>;
using Notify = OrZero<bool>;

void setItems(Call& call, Choice /*choice*/) {
  call.fail("Orkige crashes on a Lua table here; write setItemsString(table.concat(items, \"|\"))");
}

/// Orkige's index is unsigned, so "none" is its largest value.
Pushed selectedIndex(Call& call, Menu menu) {
  return {menu->selected >= 0 ? push(call.lua(), menu->selected) : push(call.lua(), 0x1p64)};
}

std::string selectedItem(Call& call, Choice choice) {
  if (!choice->items.empty()) return choice->shownText();
  if (choice->kind != WidgetKind::dropDown) call.fail(fmt::format("'{}' has no items", choice->id));
  return "";
}

void selectItem(Call& call, Menu menu, Text text) {
  const auto found = std::find(menu->items.begin(), menu->items.end(), text);
  if (found == menu->items.end()) call.fail(fmt::format("'{}' has no item '{}'", menu->id, text));
  menu->selectItem(static_cast<int>(found - menu->items.begin()), true);
}

template <bool (LayoutRules::*set)(std::string_view)>
void setByName(Call& call, Widget& widget, Text name) {
  if (!(widget.editLayout().*set)(name)) call.warn(fmt::format("Orkige knows no '{}'", name));
}

template <Vec2 LayoutRules::*field>
void setPair(Widget& widget, float x, float y) {
  widget.editLayout().*field = {x, y};
}

template <Vec2 LayoutRules::*min, Vec2 LayoutRules::*max>
void setCorners(Widget& widget, float left, float top, float right, float bottom) {
  setPair<min>(widget, left, top);
  setPair<max>(widget, right, bottom);
}

void bindLayout(Section& type) {
  type.method("setAnchors(minX, minY, maxX, maxY)",
              setCorners<&LayoutRules::anchorMin, &LayoutRules::anchorMax>)
      .method("setAnchorPreset(name)", setByName<&LayoutRules::setAnchorPreset>)
      .method("setPivot(x, y)", setPair<&LayoutRules::pivot>)
      .method("setOffsets(left, top, right, bottom)",
              setCorners<&LayoutRules::offsetMin, &LayoutRules::offsetMax>)
      .method("setAnchoredPosition(x, y)",
              [](Widget& w, float x, float y) { w.editLayout().setAnchoredPosition(Vec2(x, y)); })
      .method("setSizeDelta(width, height)",
              [](Widget& w, float x, float y) { w.editLayout().setSizeDelta(Vec2(x, y)); })
      .method("setUseSafeArea(on)", [](Widget& w, bool on) { w.editLayout().usesSafeArea = on; })
      .method("setLayoutGroup(type)", setByName<&LayoutRules::setFlow>)
      .method("setGroupPadding(left, top, right, bottom)",
              setCorners<&LayoutRules::paddingMin, &LayoutRules::paddingMax>)
      .method("setGroupSpacing(spacing, ofRows?)",
              [](Widget& w, float x, OrZero<float> y) { w.editLayout().spacing = Vec2(x, y.value); })
      .method("setChildAlignment(name)", setByName<&LayoutRules::setAlignment>)
      .method("setChildForceExpand(on)", [](Widget& w, bool on) { w.editLayout().stretchesChildren = on; })
      .method("setGridCellSize(width, height)", setPair<&LayoutRules::cellSize>)
      .method("setGridConstraint(name, count?)",
              [](Call& call, Widget& w, Text name, OrZero<int> count) {
                setByName<&LayoutRules::setConstraint>(call, w, name);
                w.editLayout().constraintCount = count.value;
              })
      .method("setContentSizeFit(horizontal, vertical)",
              [](Widget& w, Text x, Text y) { w.editLayout().setFit(x, y); });
}

void bindCommon(Section& type) {
  type.method("setEnabled(enabled)",
              [](Call& call, Widget& w, bool enabled) {
                if (w.enabled && !enabled) w.disabledAt = currentLine(call.lua()).prefix();
                // A button that is switched on or off forgets the pointer.
                if (std::exchange(w.enabled, enabled) != enabled) w.buttonState = gui::ButtonState::up;
              })
      .method("isEnabled()", [](Widget& w) { return w.enabled; })
      .method("getLayer()", [](Widget& w) { return w.layer; })
      .method("setParent(widget?)", [](Widget& w, Widget* parent) { w.setParent(parent); })
      .method("setGroupAlpha(alpha)", [](Widget& w, float alpha) { w.alpha = alpha; })
      .method("getGroupAlpha()", [](Widget& w) { return w.alpha; })
      .method("getEffectiveAlpha()", [](Widget& w) { return w.effectiveAlpha(); })
      .method("setAlphaBlocksInput(blocks)", [](Widget& w, bool blocks) { w.alphaBlocksInput = blocks; })
      .note("`t.click` refuses a hidden widget either way.")
      .method("setTransition(text)",
              [](Widget& w, Text text) { w.enterTransition = w.exitTransition = text; })
      .method("setEnterTransition(text)", [](Widget& w, Text text) { w.enterTransition = text; })
      .method("setExitTransition(text)", [](Widget& w, Text text) { w.exitTransition = text; })
      .method("setPosition(x, y)",
              [](Widget& w, float x, float y) {
                w.moveTo({x, y});
              })
      .method("setSize(width, height)",
              [](Widget& w, float x, float y) {
                w.resize({x, y});
              })
      .method("getPosition()", [](Widget& w) { return w.position; })
      .method("getSize()", [](Widget& w) { return w.measuredSize(); })
      .note("A label's is measured. Any other's is the given size, or its sprite's.")
      .method("centerHorizontal()",
              [](Widget& w) {
                w.moveTo({std::floor((w.manager.window.x - w.measuredSize().x) / 2), w.position.y});
              })
      .method("setRenderScale(x, y)",
              [](Widget& w, float x, float y) {
                w.scale = {x, y};
              })
      .method("getRenderScaleX()", [](Widget& w) { return w.scale.x; })
      .method("getRenderScaleY()", [](Widget& w) { return w.scale.y; })
      .method("setRenderRotation(degrees)", [](Widget& w, float degrees) { w.rotation = degrees; })
      .method("getRenderRotation()", [](Widget& w) { return w.rotation; })
      .method("setFontIndex(index)", [](Widget& w, int index) { w.setFont(index); })
      .method("getFontIndex()", [](Widget& w) { return w.font; })
      .method("setTextScale(scale)", [](Widget& w, float scale) { w.setTextStyle(scale, w.markup); })
      .method("getTextScale()", [](Widget& w) { return w.textScale; })
      .method("setTextMarkup(on)", [](Widget& w, bool on) { w.setTextStyle(w.textScale, on); })
      .method("getTextMarkup()", [](Widget& w) { return w.markup; })
      .method("setTextColour(r, g, b, a)", [](Widget&, float, float, float) {})
      .method("hasTextStyle()", [](Widget& w) { return w.styled; });
}

void bindPlainKinds(Section& type) {
  type.method("setText(text)", [](WidgetOf<WidgetKind::label, WidgetKind::textEntry> w,
                                  Text text) { setEntryText(w.widget, text); })
      .note("A label has no getter; a test reads it with `t.text`.")
      .method("setAlignment(alignment)",
              [](Label w, int alignment) {
                w->alignment = alignment >= 0 && alignment < 9 ? alignment : w->alignment;
              })
      .method("setAlpha(alpha)",
              [](WidgetOf<WidgetKind::label, WidgetKind::decor> w, float alpha) { w->opacity = alpha; })
      .method("setWrap(wrap)",
              [](WidgetOf<WidgetKind::label, WidgetKind::textbox> w, bool wrap) {
                w->wraps = wrap;
                w->manager.isLayoutDue = true;
              })
      .method("setSprite(name)", [](Decor w, Text name) { w->sprite = name; })
      .method("setColour(r, g, b, a)",
              [](Decor w, float, float, float, OrZero<float> alpha) { w->opacity = alpha.value; })
      .method("setNineSlice(on)", [](Skinned) {})
      .method("setTiled(on)", [](Skinned) {})
      .method("setProgress(percent)", [](Bar w, float percent) { w->setProgress(percent); })
      .note("Rounded up, and kept from 0 to 100.")
      .method("addProgress(percent)", [](Bar w, float percent) { w->setProgress(w->progress + percent); })
      .method("getProgress()", [](Bar w) { return w->progress; })
      .method("getCaption()", [](Captioned w) { return w->text; })
      .method("setCaption(text)", [](Captioned w, Text text) { w->setCaption(text); })
      .note("A button that was made without a caption never gets one.");
}

void bindControls(Section& type) {
  type.method("wasClicked()", [](Button w) { return std::exchange(w->latch, false); })
      .method("getState()", [](Button w) { return w->enabled ? w->buttonState : gui::ButtonState::disabled; })
      .method("setPressFeedback(on)", [](Button w, bool on) { w->pressFeedback = on; })
      .method("isChecked()", [](CheckBox w) { return w->checked; })
      .method("setChecked(checked, notify)",
              [](CheckBox w, bool checked, Notify notify) { w->setChecked(checked, notify.value); })
      .method("toggle(notify)", [](CheckBox w, Notify notify) { w->setChecked(!w->checked, notify.value); })
      .method("setItems(items)", setItems)
      .note("Raises, because Orkige crashes on it.")
      .method("setItemsString(text)", [](Choice w, Text text) { w->setItems(gui::itemsOf(text)); })
      .method("getSelectedItem()", selectedItem)
      .method("getSelectedIndex()", [](DropDown w) { return w->selected; })
      .method("selectIndex(index)", [](DropDown w, int index) { w->selectItem(index, false); })
      .method("isMenuOpen()", [](DropDown w) { return w->manager.modals.isMenuOpen(w.widget); })
      .method("getSelectedItemIndex()", selectedIndex)
      .method("selectItemIndex(index, notify)",
              [](Menu w, int index, Notify notify) { w->selectItem(index, notify.value); })
      .method("selectItem(text)", selectItem)
      .method("getText()", [](Entry w) { return w->text; })
      .method("setPlaceholder(text)", [](Entry, Text) {})
      .method("getMaxLength()", [](Entry w) { return w->maxLength; })
      .method("setMaxLength(length)", [](Entry w, int length) { limitEntry(w.widget, length); })
      .method("isFocused()", [](Entry w) { return w->manager.focused() == &w.widget; })
      .method("wasSubmitted()", [](Entry w) { return std::exchange(w->latch, false); })
      .method("setMultiline(on)",
              [](Entry w, bool on) {
                if (std::exchange(w->wraps, on) != on) w->firstVisibleLine = 0;
                followCaret(w.widget);
              })
      .method("isMultiline()", [](Entry w) { return w->wraps; })
      .method("getLineCount()", [](Entry w) { return entryLineCount(w.widget); })
      .method("getFirstVisibleLine()", [](Entry w) { return entryFirstVisibleLine(w.widget); });
}

void bindLists(Section& type) {
  type.method("getScroll()", [](Scrolling w) { return w->scroll(); })
      .method("setScroll(offset)", [](Scrolling w, float offset) { w->setScroll(offset); })
      .method("getMaxScroll()", [](Scrolling w) { return w->maxScroll(); })
      .method("addItem(text)", [](ListView w, Text text) { return w->rows.add(text); })
      .method("removeItem(itemId)", [](ListView w, Text id) { return w->rows.remove(id); })
      .method("clear()", [](ListView w) { w->rows.clear(); })
      .method("getItemCount()", [](ListView w) { return w->rows.count(); })
      .method("getItemId(index)", [](ListView w, int index) { return w->rows.at(index).id; })
      .method("getItemText(index)", [](ListView w, int index) { return w->rows.at(index).text; })
      .method("setVirtualized(on)", [](ListView w, bool on) { w->rows.setVirtualized(on); })
      .method("isVirtualized()", [](ListView w) { return w->rows.virtualized(); })
      .method("getItemHeight()", [](ListView w) { return w->rows.itemHeight(); })
      .method("setItemHeight(height)", [](ListView w, float height) { w->rows.setItemHeight(height); })
      .method("getMaterializedCount()", [](ListView w) { return w->rows.countMade(); })
      .method("getFirstMaterializedIndex()", [](ListView w) { return w->rows.firstMade(); });
}

}  // namespace

void bindGuiWidgets(Api& api) {
  Section& type = api.type("GuiWidget", Fidelity::model)
                      .note("Every widget has every method. One that is for another kind raises.");
  bindCommon(type);
  bindLayout(type);
  bindPlainKinds(type);
  bindControls(type);
  bindLists(type);

  for (int kind = 0; kind < static_cast<int>(WidgetKind::scrim); ++kind)
    api.type(nameOf(static_cast<WidgetKind>(kind)), Fidelity::model).note("A kind of GuiWidget.");
  api.type("GuiLabel", Fidelity::model)
      .enumeration(
          "LabelAlignment",
          "LA_TOPLEFT LA_TOP LA_TOPRIGHT LA_LEFT LA_CENTER LA_RIGHT LA_BOTTOMLEFT LA_BOTTOM LA_BOTTOMRIGHT");
  api.type("GuiButton", Fidelity::model).enumeration("ButtonState", "BS_DISABLED BS_UP BS_OVER BS_DOWN");

  api.type("GuiLayer", Fidelity::model)
      .note("Shared by all widgets of one atlas and z.")
      .method("show()", [](gui::Layer& layer) { layer.visible = true; })
      .method("hide()", [](gui::Layer& layer) { layer.visible = false; })
      .method("setVisible(visible)", [](gui::Layer& layer, bool visible) { layer.visible = visible; })
      .method("isVisible()", [](gui::Layer& layer) { return layer.visible; });
}

}  // namespace testd::engine

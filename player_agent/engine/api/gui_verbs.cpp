#include <fmt/core.h>

#include "player_agent/engine/api/gui.h"
#include "player_agent/engine/gui/appearance.h"
#include "player_agent/engine/gui/controls.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/presentation/render.h"
#include "player_agent/engine/search.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

using gui::Widget;
using gui::WidgetKind;

std::string listed(const std::string& introduction, std::vector<std::string> ids) {
  constexpr size_t most = 12;
  if (ids.empty()) return "there are none at all";
  const std::string more = ids.size() > most ? fmt::format(" and {} more", ids.size() - most) : "";
  ids.resize(std::min(ids.size(), most));
  return introduction + " " + join(ids, ", ") + more;
}

[[noreturn]] void refuse(Text verb, Text id, const std::string& why) {
  throw ScriptError(fmt::format("t.{}(\"{}\"): {}", verb, id, why));
}

Widget& widgetNamed(const World& world, Text verb, Text id) {
  const auto manager = gui::Gui::managerOf(world);
  if (!manager) refuse(verb, id, "there is no such widget: no script holds a GuiManager");
  if (Widget* widget = manager->find(id)) return *widget;
  const std::vector<std::string> ids = keysOf(manager->widgets());
  if (verb != "click" && verb != "touch")
    refuse(verb, id, "there is no such widget; " + didYouMean(id, ids, listed("there are", ids)));
  std::vector<std::string> clickable;
  for (const auto& [name, widget] : manager->widgets()) {
    if (!manager->pointer.obstacle(*widget)) clickable.push_back(name);
  }
  const std::string suggestion = didYouMean(id, ids);
  refuse(verb, id,
         fmt::format("there is no such widget; {}{}", suggestion.empty() ? "" : suggestion + " ",
                     clickable.empty() ? "none can be clicked" : listed("these can be clicked:", clickable)));
}

/// Returns after how many frames a test sees the effects. A dialog's event is emitted by the GUI's tick, so
/// it arrives a frame later than other events.
int click(World& world, Text id, std::optional<int> index, std::optional<float> x, std::optional<float> y) {
  Widget& widget = widgetNamed(world, "click", id);
  if (const auto why = widget.manager.pointer.click(widget, index, {x.value_or(0.5F), y.value_or(0.5F)}))
    refuse("click", id, *why);
  world.note("the test clicks", id);
  return widget.manager.modals.isDialogButton(widget) ? 3 : 2;
}

template <class T>
void setField(lua_State* lua, const char* name, const T& value) {
  push(lua, value);
  setRawField(lua, -2, name);
}

void pushRect(lua_State* lua, const Widget& widget, const gui::Rect& rect) {
  lua_newtable(lua);
  setField(lua, "id", widget.id);
  setField(lua, "x", rect.position.x);
  setField(lua, "y", rect.position.y);
  setField(lua, "width", rect.size.x);
  setField(lua, "height", rect.size.y);
}

const char* roleOf(const Widget& widget) {
  if (widget.isText() || widget.kind == WidgetKind::progressBar) return "text";
  if (widget.scrolls()) return "view";
  if (widget.kind == WidgetKind::selectMenu || widget.kind == WidgetKind::slider) return "stepper";
  return widget.kind == WidgetKind::decor ? "decor" : widget.kind == WidgetKind::scrim ? "scrim" : "control";
}

/// Pushes a WidgetView, as lua_vocab/sight.lua defines it.
void pushView(lua_State* lua, const gui::Appearance& appearance, const Widget& widget) {
  const gui::Rect rect = appearance.rectOf(widget);
  const gui::Modal* modal = widget.manager.modals.blocking();
  pushRect(lua, widget, rect);
  setField(lua, "role", roleOf(widget));
  setField(lua, "z", widget.z);
  setField(lua, "order", widget.serial);
  setField(lua, "alpha", widget.scale.x * widget.scale.y == 0 ? 0 : widget.effectiveAlpha() * widget.opacity);
  setField(lua, "hidden", widget.manager.pointer.whyHidden(widget));
  setField(lua, "obstacle", widget.manager.pointer.obstacle(widget));
  setField(lua, "isUnderModal", modal != nullptr && widget.z < modal->z);
  std::vector<Text> ancestors;
  for (const Widget* each = widget.parent(); each != nullptr; each = each->parent())
    ancestors.emplace_back(each->id);
  setField(lua, "ancestors", ancestors);
  if (const Widget* view = appearance.clipperOf(widget)) {
    pushRect(lua, *view, appearance.rectOf(*view));
    setRawField(lua, -2, "clip");
  }
  if (widget.kind == WidgetKind::slider && widget.items.size() > 1) {
    pushRect(lua, widget, gui::Stepper(rect).pin(static_cast<size_t>(widget.selected), widget.items.size()));
    setRawField(lua, -2, "pin");
  }
}

/// Without a verb to blame, a missing widget gives nil.
Pushed viewOf(Call& call, World& world, Text id, std::optional<Text> verb) {
  const auto manager = gui::Gui::managerOf(world);
  if (!verb && (!manager || manager->find(id) == nullptr)) return {0};
  const Widget& widget = widgetNamed(world, verb.value_or(""), id);
  pushView(call.lua(), gui::Appearance(*manager), widget);
  return {1};
}

Pushed viewsIn(Call& call, World& world, float x, float y, float width, float height) {
  lua_newtable(call.lua());
  const auto manager = gui::Gui::managerOf(world);
  if (!manager) return {1};
  const gui::Appearance appearance(*manager);
  lua_Integer count = 0;
  for (const auto& [id, widget] : manager->widgets()) {
    if (!appearance.rectOf(*widget).touches({{x, y}, {width, height}})) continue;
    pushView(call.lua(), appearance, *widget);
    lua_rawseti(call.lua(), -2, ++count);
  }
  return {1};
}

/// Returns the id of each widget whose text is cut, and why.
Pushed cutTexts(Call& call, World& world) {
  lua_newtable(call.lua());
  const auto manager = gui::Gui::managerOf(world);
  if (!manager) return {1};
  const gui::Appearance appearance(*manager);
  for (const auto& [id, widget] : manager->widgets())
    setField(call.lua(), id.c_str(), appearance.whyTextIsCut(*widget));
  return {1};
}

}  // namespace

void bindGuiVerbs(Api& api) {
  api.verbs()
      .as(Fidelity::model)
      .function("click(id, index?)", click)
      .note("Refuses a widget that a player could not click. See [the GUI](gui.md).")
      .function("text(id)", [](World& world, Text id) { return widgetNamed(world, "text", id).shownText(); });
  api.forVocabulary()
      .function("viewOf(id, verb?)", viewOf)
      .function("viewsIn(x, y, width, height)", viewsIn)
      .function("cutTexts()", cutTexts)
      .function("window()",
                [](World& world) {
                  const Window& window = world.system<Window>();
                  const auto& [left, top, right, bottom] = window.insets;
                  return std::tuple(window.width, window.height, left, top, right, bottom);
                })
      .function("canType()", [](World& world) {
        const auto manager = gui::Gui::managerOf(world);
        return manager && manager->focused() != nullptr && !manager->pointer.obstacle(*manager->focused());
      });
}

}  // namespace testd::engine

#include "player_agent/engine/inspection/widget_states.h"

#include <fmt/core.h>

#include <cmath>

#include "player_agent/engine/gui/appearance.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/manager.h"

namespace testd::engine {
namespace {

WidgetState stateOfWidget(const gui::Widget& widget, const gui::Rect& rect) {
  const gui::Manager& manager = widget.manager;
  WidgetState state{nameOf(widget.kind),
                    {rect.position.x, rect.position.y, rect.size.x, rect.size.y},
                    widget.z,
                    widget.shownText()};
  for (float& number : state.rect) number = std::isfinite(number) ? number : 0;
  if (manager.pointer.whyHidden(widget)) state.state.emplace_back("hidden");
  if (widget.disabledBy() != nullptr) state.state.emplace_back("disabled");
  if (widget.buttonState == gui::ButtonState::down) state.state.emplace_back("pressed");
  if (widget.checked) state.state.emplace_back("checked");
  if (manager.focused() == &widget) state.state.emplace_back("focused");
  if (widget.hasItems()) state.state.push_back(fmt::format("item {}", widget.selected));
  if (widget.kind == gui::WidgetKind::progressBar) state.state.push_back(fmt::format("{}%", widget.progress));
  if (widget.interactive()) state.obstacle = manager.pointer.obstacle(widget).value_or("");
  return state;
}

}  // namespace

NameMap<std::optional<WidgetState>> widgetStates(const World& world, std::array<float, 2>& window) {
  NameMap<std::optional<WidgetState>> states;
  const auto manager = gui::Gui::managerOf(world);
  if (!manager) return states;
  window = {manager->window.x, manager->window.y};
  try {
    const gui::Appearance appearance(*manager);
    for (const auto& [id, widget] : manager->widgets())
      states.emplace_hint(states.end(), id, stateOfWidget(*widget, appearance.rectOf(*widget)));
  } catch (const ScriptError&) {
    // The GUI itself reports a layout that cannot be done.
    states.clear();
  }
  return states;
}

}  // namespace testd::engine

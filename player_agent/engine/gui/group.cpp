#include "player_agent/engine/gui/group.h"

#include <fmt/core.h>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/motion.h"
#include "player_agent/lua/sandbox.h"

namespace testd::engine::gui {

std::string Group::deadText() const { return fmt::format("handle is dead ({} '{}')", luaType(), id_); }

void Group::checkSelected() {
  for (size_t i = 0; i < members_.size(); ++i) {
    if (const auto checkBox = members_[i].checkBox.lock())
      checkBox->checked = static_cast<int>(i) == selected_;
  }
}

void Group::add(Widget& checkBox, std::string panel) {
  if (checkBox.kind != WidgetKind::checkBox) {
    throw ScriptError(fmt::format("widget '{}' is a {}, but '{}' takes only checkboxes", checkBox.id,
                                  nameOf(checkBox.kind), id_));
  }
  checkRoom(members_.size(), "members of a group");
  Widget* shown = manager.find(panel);
  members_.push_back({share(checkBox), shown != nullptr ? share(*shown) : nullptr});
  checkBox.group = share(*this);
  if (!checkBox.checked) return;
  selected_ = static_cast<int>(members_.size()) - 1;
  checkSelected();
}

void Group::select(int index) {
  if (index < 0 || index >= static_cast<int>(members_.size())) index = allowNone ? -1 : selected_;
  if (std::exchange(selected_, index) == index) return;
  changed = changed || !isTabBar_;
  checkSelected();
}

void Group::press(const Widget& member) {
  const auto found =
      std::ranges::find(members_, &member, [](const Member& each) { return each.checkBox.lock().get(); });
  const auto index = static_cast<int>(found - members_.begin());
  select(index == selected_ ? -1 : index);
  checkSelected();
}

void Group::showPanels() {
  if (shown_ == selected_) return;
  const bool first = !std::exchange(shown_, selected_);
  changed = changed || !first;
  for (size_t i = 0; i < members_.size(); ++i) {
    const auto panel = members_[i].panel.lock();
    if (!panel || !panel->alive()) continue;
    const bool chosen = static_cast<int>(i) == selected_;
    if (first || !isTransition(chosen ? panel->enterTransition : panel->exitTransition)) {
      panel->alpha = chosen ? 1 : 0;
    } else {
      chosen ? playEnter(*panel) : playExit(*panel);
    }
  }
}

}  // namespace testd::engine::gui

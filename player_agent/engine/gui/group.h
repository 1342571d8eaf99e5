#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/binding/exposed.h"

namespace testd::engine::gui {

class Manager;
class Widget;

/// Checkboxes of which at most one is checked: a toggle group, or a tab bar, whose members each have a panel.
class Group final : public Exposed {
 public:
  Group(Manager& owner, std::string id, bool isTabBar)
      : manager(owner), id_(std::move(id)), isTabBar_(isTabBar) {}

  /// Adds a checkbox. Throws ScriptError for any other kind of widget.
  void add(Widget& checkBox, std::string panel = "");
  [[nodiscard]] size_t count() const { return members_.size(); }

  [[nodiscard]] int selected() const { return selected_; }
  /// An index out of range selects none if that is allowed, and is otherwise ignored.
  void select(int index);
  void press(const Widget& member);

  /// Shows the selected tab's panel and hides the rest. A tab bar does this in each GUI tick.
  void showPanels();

  [[nodiscard]] std::string_view luaType() const override {
    return isTabBar_ ? "GuiTabBar" : "GuiToggleGroup";
  }
  [[nodiscard]] bool hasAliases() const override { return true; }
  [[nodiscard]] std::string deadText() const override;

  Manager& manager;
  bool allowNone = false;
  /// Whether the selection has changed since a script last polled it.
  bool changed = false;

 private:
  struct Member {
    std::weak_ptr<Widget> checkBox;
    std::weak_ptr<Widget> panel;
  };

  void checkSelected();

  std::string id_;
  bool isTabBar_;
  std::vector<Member> members_;

  int selected_ = -1;
  /// The tab whose panel is showing.
  std::optional<int> shown_;
};

}  // namespace testd::engine::gui

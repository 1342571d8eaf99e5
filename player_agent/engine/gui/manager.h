#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "player_agent/engine/gui/atlas.h"
#include "player_agent/engine/gui/group.h"
#include "player_agent/engine/gui/modals.h"
#include "player_agent/engine/gui/pointer.h"
#include "player_agent/engine/gui/screens.h"
#include "player_agent/engine/gui/widget.h"
#include "player_agent/engine/world/object_store.h"

namespace testd::engine::gui {

/// One GuiManager, and everything that is destroyed with it.
class Manager final : public Singleton {
 public:
  using Widgets = NameMap<std::shared_ptr<Widget>>;

  /// Throws ScriptError if the atlas is missing or invalid.
  Manager(World& home, std::string atlasName);

  /// Throws ScriptError if the id is taken.
  Widget& create(WidgetSpec spec);
  [[nodiscard]] Widget* find(std::string_view id) const;
  /// Destroys a widget, but not its children.
  bool destroy(std::string_view id);
  void destroyAll();
  [[nodiscard]] const Widgets& widgets() const { return widgets_; }
  /// The serial of the newest widget.
  [[nodiscard]] uint64_t widgetsMade() const { return widgetsMade_; }
  /// The serial of the newest widget that existed at the last tick.
  [[nodiscard]] uint64_t widgetsDrawn() const { return widgetsDrawn_; }
  /// The interactive widgets, in the order in which they get input: by z from the top, then oldest first.
  using Controls = std::map<std::pair<int64_t, uint64_t>, Widget*>;
  [[nodiscard]] const Controls& controls() const { return controls_; }
  /// The scroll views and lists, by serial.
  [[nodiscard]] const std::map<uint64_t, Widget*>& scrolling() const { return scrolling_; }

  /// Toggle groups and tab bars have separate ids. If the group already exists, it is returned.
  Group& createGroup(std::string_view id, bool isTabBar);
  Group* findGroup(std::string_view id, bool isTabBar);
  void destroyGroup(std::string_view id, bool isTabBar);

  /// Throws ScriptError if it is missing or invalid. "" is the manager's own.
  const Atlas& atlas(const std::string& name);
  std::shared_ptr<Layer> layer(const std::string& atlasName, int z);

  [[nodiscard]] bool takesInput() const { return inputChoice.value_or(hasInteractive_); }

  void showToast(std::string_view text, double seconds);
  [[nodiscard]] bool isToastVisible() const { return showsToast_; }

  /// Runs in step 9 of World::tick.
  void tick(double delta);
  void keyPressed(int code);
  /// Returns the text entry that has the focus, or null.
  [[nodiscard]] Widget* focused() const;

  /// The size of the screen that the layout was designed for, and how to fit it to the window.
  struct Design {
    enum class Mode { match, shrink, expand };
    Vec2 size{0};
    /// For `match`: 0 fits the width, and 1 fits the height.
    float weight = 0;
    Mode mode = Mode::match;
  };
  [[nodiscard]] const Design& design() const { return design_; }
  void setDesign(const Design& design);
  /// "safearea" or "safe" sets `usesSafeArea`, and any other name clears it.
  void setRootSpace(std::string_view name);
  /// Retires the manager and everything in it.
  void close();

  [[nodiscard]] std::string_view luaType() const override { return "GuiManager"; }
  [[nodiscard]] bool keepsHandle() const override { return false; }

  /// The window's size in pixels.
  const Vec2 window;
  const Rect safeArea;
  /// The whole number that multiplies the size of text, and each size that a widget is created with.
  const float uiScale;
  /// Whether widgets with no parent are laid out in the safe area.
  bool usesSafeArea = false;
  /// Whether the next tick lays the widgets out.
  bool isLayoutDue = false;
  /// Whether a script last enabled or disabled input events. It is unset if no script has done either.
  std::optional<bool> inputChoice;
  bool viewsHidden = false;
  /// Pixels for each design unit.
  float layoutScale = 1;
  /// The text entry that gets the keys.
  std::weak_ptr<Widget> focus;
  Modals modals{*this};
  Screens screens{*this};
  Pointer pointer{*this};

 private:
  NameMap<std::shared_ptr<Group>>& groups(bool isTabBar) { return isTabBar ? tabBars_ : toggleGroups_; }

  void layOut();
  void advanceToasts(double delta);

  const std::string atlasName_;
  Design design_;
  NameMap<Atlas> atlases_;
  std::map<std::pair<std::string, int>, std::shared_ptr<Layer>> layers_;
  Widgets widgets_;
  Controls controls_;
  std::map<uint64_t, Widget*> scrolling_;
  NameMap<std::shared_ptr<Group>> toggleGroups_;
  NameMap<std::shared_ptr<Group>> tabBars_;
  /// The seconds that each toast has left. The first toast is the visible one.
  std::deque<double> toasts_;
  bool showsToast_ = false;
  uint64_t widgetsMade_ = 0;
  uint64_t widgetsDrawn_ = 0;
  bool hasInteractive_ = false;
};

}  // namespace testd::engine::gui

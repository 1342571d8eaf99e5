#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/gui/list_rows.h"
#include "player_agent/engine/math.h"

namespace testd::engine {
class Tween;
}

namespace testd::engine::gui {

class Group;
class Manager;
struct Atlas;
struct Font;

enum class WidgetKind {
  label,
  textbox,
  decor,
  progressBar,
  // These and the rest take input.
  button,
  dropDown,
  checkBox,
  selectMenu,
  slider,
  textEntry,
  scrollView,
  listView,
  scrim,
};

/// Such as "GuiLabel".
const char* nameOf(WidgetKind kind);

enum class ButtonState { disabled, up, over, down };

/// What a tween can change. Each has at most one tween at a time.
enum class Channel { alpha, scale, rotation, position, size, colour };

/// `value` within the bounds, and `low` for NaN.
inline float bounded(float value, float low, float high) {
  return value > high ? high : value > low ? value : low;
}

/// Shared by all widgets of one atlas and z.
struct Layer final : Exposed {
  [[nodiscard]] std::string_view luaType() const override { return "GuiLayer"; }
  [[nodiscard]] std::string deadText() const override {
    return "layer handle is dead: its GuiManager is gone";
  }

  bool visible = true;
};

/// What a widget is made from.
struct WidgetSpec {
  WidgetKind kind = WidgetKind::label;
  std::string id;
  std::string sprite;
  int font = 0;
  /// A label's text, a caption, or what has been entered.
  std::string text;
  Vec2 position{0};
  /// As it was given; see Widget::measuredSize.
  Vec2 size{0};
  /// "" for the manager's.
  std::string atlas;
  int z = 0;
};

/// A widget of any kind, since scripts know them all by one type of handle. Its manager outlives it until
/// it is retired.
class Widget final : public Exposed, public WidgetSpec {
 public:
  Widget(Manager& owner, WidgetSpec spec, uint64_t order);

  [[nodiscard]] bool interactive() const { return kind >= WidgetKind::button; }
  [[nodiscard]] bool hasItems() const;

  /// Null if it has none, or that has been destroyed.
  [[nodiscard]] Widget* parent() const;
  /// Throws ScriptError for a cycle.
  void setParent(Widget* other);
  [[nodiscard]] float effectiveAlpha() const;
  /// Itself or the nearest ancestor that is disabled; else null.
  [[nodiscard]] const Widget* disabledBy() const;

  [[nodiscard]] const Font& metrics() const;
  /// A label's text, else the given size, else the sprite's.
  [[nodiscard]] Vec2 measuredSize() const;
  void moveTo(Vec2 place);
  void resize(Vec2 extent);

  /// What a player would read on it.
  [[nodiscard]] const std::string& shownText() const;
  void setCaption(std::string_view caption);
  void setChecked(bool state, bool notify);
  void setProgress(float percent);
  /// Selects the first, silently.
  void setItems(std::vector<std::string> all);
  /// Ignores an index that it does not have.
  void selectItem(int index, bool notify);

  /// How much of its content a scrolling widget shows. One that leaves its size to anchors gets the window's.
  [[nodiscard]] float viewHeight() const;
  [[nodiscard]] float maxScroll() const;
  [[nodiscard]] float scroll() const { return bounded(scroll_, -maxScroll(), 0) + 0.0F; }
  void setScroll(float offset);

  [[nodiscard]] std::string_view luaType() const override { return "GuiWidget"; }
  [[nodiscard]] std::string deadText() const override;

  Manager& manager;
  /// Counts up as a manager makes widgets.
  const uint64_t serial;
  const std::shared_ptr<Layer> layer;

  bool enabled = true;
  float alpha = 1;
  Vec2 scale{1};
  float rotation = 0;
  float textScale = 1;
  bool markup = false;
  bool styled = false;
  /// Whether a label wraps, or a text entry has several lines.
  bool wraps = false;

  std::string enterTransition;
  std::string exitTransition;
  /// Where it belongs, while a transition has it elsewhere.
  std::optional<Vec2> rest;
  /// By Channel.
  std::array<std::shared_ptr<Tween>, 6> tweens;

  /// A click or a submit that nobody has read yet.
  bool latch = false;
  ButtonState buttonState = ButtonState::up;
  bool checked = false;
  std::weak_ptr<Group> group;
  std::vector<std::string> items;
  int selected = 0;
  float progress = 0;
  int maxLength = 0;
  /// A byte of `text`.
  size_t caret = 0;
  ListRows rows{*this};

 private:
  const Atlas& sheet_;
  const bool hasCaption_;
  std::weak_ptr<Widget> parent_;
  float scroll_ = 0;
};

}  // namespace testd::engine::gui

#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/gui/layout_rules.h"
#include "player_agent/engine/gui/list_rows.h"
#include "player_agent/engine/gui/scroller.h"
#include "player_agent/engine/gui/typesetting.h"
#include "player_agent/engine/math.h"

namespace testd::engine {
class Tween;
}

namespace testd::engine::gui {

class Group;
class Manager;

enum class WidgetKind {
  label,
  textbox,
  decor,
  progressBar,
  // The kinds from here on accept input.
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

/// Returns the Lua type name, such as "GuiLabel".
const char* nameOf(WidgetKind kind);

enum class ButtonState { disabled, up, over, down };

/// The properties that a tween can change. Each has at most one tween at a time.
enum class Channel { alpha, scale, rotation, position, size, colour };

/// Clamps `value`. NaN becomes `low`.
inline float bounded(float value, float low, float high) {
  return value > high ? high : value > low ? value : low;
}

/// The font of dialogs, and of a widget in an .oui file that names none.
inline constexpr int defaultFont = 9;
/// A widget with less alpha than this can be neither seen nor clicked.
inline constexpr float faintest = 0.05F;

/// Shared by all widgets of one atlas and z.
struct Layer final : Exposed {
  [[nodiscard]] std::string_view luaType() const override { return "GuiLayer"; }
  [[nodiscard]] bool hasAliases() const override { return true; }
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
  /// Zero means the sprite's size. For a label it is the box that its text is drawn in.
  Vec2 size{0};
  /// "" means the manager's atlas.
  std::string atlas;
  int z = 0;
  /// Whether a checkbox has a check mark beside its caption, and not a sprite for each state.
  bool hasMark = false;
  /// The id in the event for a click on the value of a select menu or a slider.
  std::string valueButtonId;
  /// Where it was made, as "file:line: ". It is empty for a widget that the engine makes.
  std::string origin;
};

/// A widget of any kind. There is one class because scripts have one handle type for all widgets. `manager`
/// is valid until the widget is retired.
class Widget final : public Exposed, public WidgetSpec {
 public:
  /// Throws ScriptError where Orkige would crash: for an unknown font, or an unknown sprite and no size.
  Widget(Manager& owner, WidgetSpec spec, uint64_t order);

  [[nodiscard]] bool interactive() const { return kind >= WidgetKind::button; }
  [[nodiscard]] bool hasItems() const;
  [[nodiscard]] bool scrolls() const {
    return kind == WidgetKind::scrollView || kind == WidgetKind::listView;
  }
  [[nodiscard]] bool isText() const { return kind <= WidgetKind::textbox; }

  /// Returns null if there is no parent, or if the parent has been destroyed.
  [[nodiscard]] Widget* parent() const;
  /// Throws ScriptError for a cycle.
  void setParent(Widget* other);
  [[nodiscard]] float effectiveAlpha() const;
  /// Returns this widget if it is disabled, or else the nearest disabled ancestor, or else null.
  [[nodiscard]] const Widget* disabledBy() const;

  /// Whether it is enabled, and not so faint that it lets input pass.
  [[nodiscard]] bool acceptsInput() const;

  [[nodiscard]] const Font& metrics() const;
  /// A font that the atlas lacks is ignored in drawing.
  void setFont(int index);
  /// A scale that is not positive is ignored.
  void setTextStyle(float factor, bool hasTags);
  /// Measures `content` in the widget's style.
  [[nodiscard]] Paragraph typeset(std::string_view content) const;
  /// The size that scripts read. For a label it is that of the text.
  [[nodiscard]] Vec2 measuredSize() const;
  [[nodiscard]] Rect rect() const { return {position, measuredSize()}; }
  /// The size that a layout group gives it. Throws ScriptError for empty markup, which would crash Orkige.
  [[nodiscard]] Vec2 preferredSize() const;
  /// Returns nullopt unless it is a text that wraps.
  [[nodiscard]] std::optional<float> wrappedHeight(float width) const;
  /// The width that a checkbox needs beside its caption.
  [[nodiscard]] float checkBoxMargins() const;
  /// Returns the rules for changing, and has the GUI laid out again. At first they keep the widget in place.
  LayoutRules& editLayout();
  void moveTo(Vec2 place);
  void resize(Vec2 extent);

  /// Returns the text that a user would see on the widget.
  [[nodiscard]] const std::string& shownText() const;
  void setCaption(std::string_view caption);
  void setChecked(bool state, bool notify);
  void setProgress(float percent);
  /// Replaces the items and selects the first, without emitting an event.
  void setItems(std::vector<std::string> all);
  /// Ignores an index out of range.
  void selectItem(int index, bool notify);

  /// These are as of the last layout.
  [[nodiscard]] float viewHeight() const { return scroller.viewHeight(); }
  [[nodiscard]] float maxScroll() const { return scroller.range(); }
  [[nodiscard]] float scroll() const { return scroller.offset(); }
  void setScroll(float offset);

  [[nodiscard]] std::string_view luaType() const override { return "GuiWidget"; }
  [[nodiscard]] bool hasAliases() const override { return true; }
  [[nodiscard]] std::string deadText() const override;

  Manager& manager;
  /// Counts up as a manager makes widgets.
  const uint64_t serial;
  const std::shared_ptr<Layer> layer;

  bool enabled = true;
  /// The "file:line: " of the script that last disabled it, if one did.
  std::string disabledAt;
  /// Without rules, it stays where it is put.
  std::optional<LayoutRules> layout;
  float alpha = 1;
  bool alphaBlocksInput = true;
  /// The alpha of its own colour, which its children do not inherit.
  float opacity = 1;
  Vec2 scale{1};
  float rotation = 0;
  float textScale = 1;
  bool markup = false;
  /// Whether its kind of widget has text to style.
  bool styled = false;
  /// One of GuiLabel.LabelAlignment.
  int alignment = 0;
  /// Whether a label wraps, or a text entry has several lines.
  bool wraps = false;

  std::string enterTransition;
  std::string exitTransition;
  /// Where the widget rests, once a transition has moved it.
  std::optional<Vec2> rest;
  /// Indexed by Channel.
  std::array<std::shared_ptr<Tween>, 6> tweens;

  /// Whether there is a click or a submit that has not been read yet.
  bool latch = false;
  ButtonState buttonState = ButtonState::up;
  bool pressFeedback = false;
  /// Whether a slider's pin is being dragged.
  bool isPinHeld = false;
  bool checked = false;
  std::weak_ptr<Group> group;
  std::vector<std::string> items;
  /// -1 in a select menu or a slider that has never had items.
  int selected = 0;
  float progress = 0;
  int maxLength = 0;
  /// A byte offset into `text`.
  size_t caret = 0;
  /// These are as of when the entry last had several lines.
  size_t lineCount = 1;
  size_t firstVisibleLine = 0;
  Scroller scroller{size.y};
  ListRows rows{*this};

 private:
  const Atlas& sheet_;
  const bool hasCaption_;
  std::weak_ptr<Widget> parent_;
  int drawnFont_ = font;
};

}  // namespace testd::engine::gui

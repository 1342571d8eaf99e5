#include "player_agent/engine/gui/layout.h"

#include <fmt/core.h>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/layout_file.h"
#include "player_agent/engine/gui/layout_keys.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/motion.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/engine/gui/text_entry.h"
#include "player_agent/engine/locale/locale.h"
#include "player_agent/engine/search.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

/// A section's type is a widget kind's name without the "Gui" prefix, ignoring case.
std::optional<WidgetKind> kindOf(const LayoutSection& section) {
  const std::string type = lowercase(section.type);
  if (type == "panel") return WidgetKind::decor;
  for (int i = 0; i < static_cast<int>(WidgetKind::scrim); ++i) {
    if ("gui" + type == lowercase(nameOf(static_cast<WidgetKind>(i)))) return static_cast<WidgetKind>(i);
  }
  return std::nullopt;
}

/// Returns one of GuiLabel.LabelAlignment. The default is the centre.
int alignmentNamed(std::string_view name) {
  LayoutRules rules;
  if (!rules.setAnchorPreset(name) || rules.anchorMin != rules.anchorMax) return 4;
  return toInt(rules.anchorMin.x * 2 + rules.anchorMin.y * 6);
}

std::string noSuch(std::string_view kind, std::string_view name, const std::vector<std::string>& known) {
  const std::string hint = didYouMean(name, known);
  return fmt::format("there is no {} '{}'{}{}", kind, name, hint.empty() ? "" : "; ", hint);
}

std::vector<LayoutSection> readLayout(GameData& game, const std::string& path, std::string_view name) {
  if (path.empty()) throw ScriptError(fmt::format("the layout '{}' is not in the project", name));
  const FileRead file = game.content().readText(path, limits::dataBytes);
  if (!file) throw ScriptError(fmt::format("the layout '{}' {}", path, file.problem));
  return parseLayout(file.bytes, path);
}

class Builder {
 public:
  Builder(Manager& manager, std::string path) : manager_(manager), path_(std::move(path)) {}

  std::vector<std::string> build(std::vector<LayoutSection> sections) {
    each(sections, &Builder::sort);
    each(widgets_, &Builder::applyStyle);
    each(settings_, &Builder::applySettings);
    each(modals_, &Builder::openModal);
    each(widgets_, &Builder::createWidget);
    each(widgets_, &Builder::configureWidget);
    each(toggleGroups_, &Builder::createToggleGroup);
    each(tabBars_, &Builder::createTabBar);
    return ids_;
  }

 private:
  void each(std::vector<LayoutSection>& sections, void (Builder::*step)(LayoutSection&)) {
    for (LayoutSection& section : sections) {
      try {
        (this->*step)(section);
      } catch (const ScriptError& error) {
        throw ScriptError(fmt::format("{}:{}: {}", path_, section.line, error.what()));
      }
    }
  }

  void warn(const LayoutSection& section, const std::string& message) {
    manager_.world().warn(fmt::format("{}:{}: {}", path_, section.line, message));
  }

  void sort(LayoutSection& section) {
    for (const std::string& message : section.unreadableValues())
      warn(section, "in this section, " + message);
    const std::string type = lowercase(section.type);
    if (section.type == "Layout") {
      if (settings_.empty()) settings_.push_back(section);
    } else if (section.id.empty()) {
      warn(section, fmt::format("the section '{}' is skipped, since it has no id", section.type));
    } else if (type == "style") {
      styles_.emplace(section.id, section.lastValues);
    } else if (type == "modal") {
      modals_.push_back(section);
    } else if (type == "togglegroup") {
      toggleGroups_.push_back(section);
    } else if (type == "tabbar") {
      tabBars_.push_back(section);
    } else if (kindOf(section)) {
      widgets_.push_back(section);
    } else {
      warn(section,
           fmt::format("'{}' is skipped, since '{}' is not a type of widget", section.id, section.type));
    }
  }

  void applyStyle(LayoutSection& section) {
    const std::string name = section.text("style");
    if (name.empty()) return;
    section.values = section.lastValues;
    const StringMap* style = findIn(styles_, name);
    if (style == nullptr) return warn(section, noSuch("style", name, keysOf(styles_)));
    section.values.insert(style->begin(), style->end());
  }

  void applySettings(LayoutSection& section) {
    atlas_ = section.text("atlas");
    if (section.values.contains("design")) {
      const std::vector<float> design = section.numbers("design", 3);
      manager_.setDesign({{design[0], design[1]}, design[2], manager_.design().mode});
    }
    if (section.values.contains("root")) manager_.setRootSpace(section.text("root"));
    if (section.values.contains("input")) manager_.inputChoice = section.flag("input").value_or(true);
  }

  void openModal(LayoutSection& section) {
    manager_.modals.show(section.id, section.flag("lightDismiss").value_or(false));
  }

  [[nodiscard]] std::string display(std::string_view raw) const {
    std::string text = resolveText(manager_.world(), raw);
    std::string shown;
    for (size_t i = 0; i < text.size(); ++i) {
      const bool isNewline = text.compare(i, 2, "\\n") == 0;
      shown += isNewline ? '\n' : text[i];
      if (isNewline) ++i;
    }
    return shown;
  }

  int fontOf(const LayoutSection& section, const std::string& atlas) {
    const std::string name = section.text("font");
    const auto index = manager_.atlas(atlas).fontNamed(name);
    if (index || name.empty()) return index.value_or(defaultFont);
    std::vector<std::string> known;
    for (const auto& [number, font] : manager_.atlas(atlas).fonts)
      known.push_back(font.name.empty() ? std::to_string(number) : font.name);
    warn(section, noSuch("font", name, known));
    return defaultFont;
  }

  void fillWithItems(Widget& widget, const LayoutSection& section) {
    std::vector<std::string> items;
    if (section.values.contains("items")) items = itemsOf(section.text("items"));
    for (std::string& item : items) item = display(item);
    if (widget.hasItems()) return widget.setItems(std::move(items));
    widget.rows.setItemHeight(section.numbers("itemHeight", 1)[0]);
    widget.rows.setVirtualized(section.flag("virtualized").value_or(false));
    for (const std::string& item : items) widget.rows.add(item);
  }

  void createWidget(LayoutSection& section) {
    const WidgetKind kind = kindOf(section).value_or(WidgetKind::label);
    Modal* modal = manager_.modals.find(section.text("modal"));
    if (modal != nullptr) modal->widgets.push_back(section.id);
    ids_.push_back(section.id);
    if (manager_.find(section.id) != nullptr)
      return warn(section, fmt::format("the widget id '{}' is taken, so no widget is created", section.id));

    const std::string atlas = lookup(section.values, "atlas", atlas_);
    const bool isText = kind <= WidgetKind::textbox;
    Widget& widget = manager_.create(
        {.kind = kind,
         .id = section.id,
         .sprite = section.text("sprite"),
         .font = kind == WidgetKind::decor || kind == WidgetKind::scrollView ? 0 : fontOf(section, atlas),
         .text = kind != WidgetKind::textEntry ? display(section.text("text")) : "",
         .position = section.pair("position").value_or(Vec2(0)),
         .size = isText ? Vec2(0) : section.pair("size").value_or(Vec2(0)) * manager_.uiScale,
         .atlas = atlas,
         .z = modal != nullptr ? modal->contentZ() : toInt(section.number("z").value_or(0)),
         .hasMark = section.flag("checkbox").value_or(false),
         .valueButtonId = kind == WidgetKind::slider ? "slider_menu_button" : "select_menu_button",
         .origin = fmt::format("{}:{}: ", path_, section.line)});
    if (kind == WidgetKind::label) widget.alignment = alignmentNamed(section.text("textAlignment"));
    if (kind == WidgetKind::textEntry) widget.wraps = section.flag("multiline").value_or(false);
    widget.maxLength = toInt(section.number("maxLength").value_or(0));
    if (widget.hasItems() || kind == WidgetKind::listView) fillWithItems(widget, section);
  }

  void configureWidget(LayoutSection& section) {
    Widget& widget = *manager_.find(section.id);
    widget.setTextStyle(section.numbers("textScale", 1)[0], section.flag("markup").value_or(widget.markup));
    widget.enabled = section.flag("enabled").value_or(widget.enabled);
    widget.enterTransition =
        lookup(section.values, "enter", lookup(section.values, "transition", widget.enterTransition));
    widget.exitTransition =
        lookup(section.values, "exit", lookup(section.values, "transition", widget.exitTransition));
    if (Widget* parent = manager_.find(section.text("parent"))) {
      widget.setParent(parent);
    } else if (!section.text("parent").empty()) {
      warn(section, noSuch("parent", section.text("parent"), keysOf(manager_.widgets())));
    }
    for (const std::string& key : applyLayoutKeys(widget, section))
      warn(section,
           fmt::format("in this section, {} = {} is not a name that Orkige knows", key, section.text(key)));
    if (widget.isText()) widget.wraps = section.flag("wrap").value_or(widget.wraps);
    widget.pressFeedback = section.flag("pressFeedback").value_or(widget.pressFeedback);
    if (widget.kind == WidgetKind::decor && words(section.text("color")).size() >= 4)
      widget.opacity = section.numbers("color", 4)[3];
  }

  /// Adds the checkboxes that `key` lists. Each of a tab bar needs a panel. An unknown id is left out.
  void fill(Group& group, const LayoutSection& section, std::string_view key) {
    const std::string members = section.text(key);
    const std::string panels = section.text("panels");
    const auto memberIds = words(members);
    const auto panelIds = words(panels);
    for (size_t i = 0; i < memberIds.size() && (key != "tabs" || i < panelIds.size()); ++i) {
      if (Widget* member = manager_.find(memberIds[i])) {
        group.add(*member, i < panelIds.size() ? std::string(panelIds[i]) : "");
      } else {
        warn(section, noSuch("checkbox", memberIds[i], keysOf(manager_.widgets())));
      }
    }
  }

  void createToggleGroup(LayoutSection& section) {
    Group& group = manager_.createGroup(section.id, false);
    group.allowNone = section.flag("allowNone").value_or(false);
    fill(group, section, "members");
    if (const auto index = section.number("selected")) group.select(toInt(*index));
  }

  void createTabBar(LayoutSection& section) {
    Group& bar = manager_.createGroup(section.id, true);
    fill(bar, section, "tabs");
    bar.select(toInt(section.number("selected").value_or(0)));
  }

  Manager& manager_;
  std::string path_;
  std::string atlas_;
  std::vector<LayoutSection> settings_;
  NameMap<StringMap> styles_;
  std::vector<std::string> ids_;
  std::vector<LayoutSection> modals_;
  std::vector<LayoutSection> widgets_;
  std::vector<LayoutSection> toggleGroups_;
  std::vector<LayoutSection> tabBars_;
};

}  // namespace

std::vector<std::string> buildLayout(Manager& manager, std::string_view name) {
  GameData& game = manager.world().game();
  const std::string path = game.assets().pathOfName(name);
  std::vector<LayoutSection> sections;
  try {
    sections = readLayout(game, path, name);
  } catch (const ScriptError& error) {
    manager.world().warn(std::string(error.what()) + "; none of its widgets is created");
  }
  return Builder(manager, path).build(std::move(sections));
}

void loadLayout(Manager& manager, std::string_view name) {
  for (const std::string& id : buildLayout(manager, name)) {
    Widget& widget = *manager.find(id);
    if (isTransition(widget.enterTransition)) reveal(widget);
  }
}

}  // namespace testd::engine::gui

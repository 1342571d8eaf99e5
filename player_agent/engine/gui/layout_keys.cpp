#include "player_agent/engine/gui/layout_keys.h"

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/gui/widget.h"
#include "proto/base/text.h"

namespace testd::engine::gui {

std::vector<std::string> applyLayoutKeys(Widget& widget, const LayoutSection& section) {
  std::vector<std::string> unknown;
  const auto has = [&](const char* key) { return section.values.contains(key); };
  const auto wordOf = [&](const char* key, size_t index) {
    const auto parts = has(key) ? words(section.values.at(key)) : words("");
    return index < parts.size() ? parts[index] : "";
  };
  const auto byName = [&](const char* key, bool (LayoutRules::*set)(std::string_view),
                          std::string_view name) {
    if (has(key) && !(widget.editLayout().*set)(name)) unknown.emplace_back(key);
  };
  const auto byPair = [&](const char* key, Vec2 LayoutRules::*field) {
    if (const auto value = section.pair(key)) widget.editLayout().*field = *value;
  };
  const auto bySides = [&](const char* key, Vec2 LayoutRules::*min, Vec2 LayoutRules::*max) {
    if (!has(key)) return;
    const std::vector<float> sides = section.numbers(key, 4);
    widget.editLayout().*min = {sides[0], sides[1]};
    widget.editLayout().*max = {sides[2], sides[3]};
  };
  const auto byFlag = [&](const char* key, bool LayoutRules::*field) {
    if (has(key)) widget.editLayout().*field = section.flag(key).value_or(false);
  };

  // The order matters, because a position and a size depend on the pivot and on each other.
  byName("anchor", &LayoutRules::setAnchorPreset, section.text("anchor"));
  byPair("anchorMin", &LayoutRules::anchorMin);
  if (has("anchorMin")) byPair(has("anchorMax") ? "anchorMax" : "anchorMin", &LayoutRules::anchorMax);
  byPair("pivot", &LayoutRules::pivot);
  bySides("offsets", &LayoutRules::offsetMin, &LayoutRules::offsetMax);
  if (const auto position = section.pair("anchoredPos")) widget.editLayout().setAnchoredPosition(*position);
  if (const auto size = section.pair("sizeDelta")) widget.editLayout().setSizeDelta(*size);
  byFlag("useSafeArea", &LayoutRules::usesSafeArea);
  byName("group", &LayoutRules::setFlow, section.text("group"));
  bySides("padding", &LayoutRules::paddingMin, &LayoutRules::paddingMax);
  byPair("spacing", &LayoutRules::spacing);
  byName("childAlign", &LayoutRules::setAlignment, section.text("childAlign"));
  byFlag("childExpand", &LayoutRules::stretchesChildren);
  byPair("cellSize", &LayoutRules::cellSize);
  byName("gridConstraint", &LayoutRules::setConstraint, wordOf("gridConstraint", 0));
  if (has("gridConstraint"))
    widget.editLayout().constraintCount = toInt(parseNumber(wordOf("gridConstraint", 1)).value_or(0));
  if (has("fit")) widget.editLayout().setFit(wordOf("fit", 0), wordOf("fit", 1));
  return unknown;
}

}  // namespace testd::engine::gui

#include "player_agent/engine/gui/layout_rules.h"

#include <algorithm>
#include <optional>

#include "player_agent/engine/formats/words.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

/// Returns the place of `name` among `names`, ignoring case and the spelling of "center".
std::optional<int> indexAmong(std::string_view names, std::string_view name) {
  std::string wanted = lowercase(name);
  if (wanted.ends_with("centre")) std::swap(wanted[wanted.size() - 2], wanted.back());
  const auto all = words(names);
  const auto found = std::ranges::find(all, wanted);
  return found != all.end() ? std::optional(static_cast<int>(found - all.begin())) : std::nullopt;
}

}  // namespace

bool LayoutRules::setAnchorPreset(std::string_view name) {
  // A table with a row for each vertical choice: start, middle, end and stretch.
  const auto found = indexAmong(
      "topleft top topright stretchtop left center right stretchmiddle bottomleft bottom bottomright "
      "stretchbottom stretchleft stretchcenter stretchright stretchall",
      lowercase(name) == "stretch" ? "stretchall" : name);
  const glm::ivec2 choice(found.value_or(0) % 4, found.value_or(0) / 4);
  for (int axis = 0; axis < 2; ++axis) {
    anchorMin[axis] = choice[axis] == 3 ? 0 : static_cast<float>(choice[axis]) / 2;
    anchorMax[axis] = choice[axis] == 3 ? 1 : anchorMin[axis];
  }
  return found.has_value();
}

bool LayoutRules::setFlow(std::string_view name) {
  const auto found = indexAmong("none horizontal vertical grid", name);
  if (found) flow = static_cast<Flow>(*found);
  return found.has_value();
}

bool LayoutRules::setAlignment(std::string_view name) {
  const auto found = indexAmong("start center end", name);
  if (found) alignment = static_cast<float>(*found) / 2;
  return found.has_value();
}

bool LayoutRules::setConstraint(std::string_view name) {
  const auto found = indexAmong("flexible columns rows", name);
  if (found) constraint = static_cast<Constraint>(*found);
  return found.has_value();
}

void LayoutRules::setFit(std::string_view horizontal, std::string_view vertical) {
  fits = {lowercase(horizontal) == "preferred", lowercase(vertical) == "preferred"};
}

}  // namespace testd::engine::gui

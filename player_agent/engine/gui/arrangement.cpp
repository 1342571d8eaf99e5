#include "player_agent/engine/gui/arrangement.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "player_agent/engine/gui/manager.h"

namespace testd::engine::gui {
namespace {

using Flow = LayoutRules::Flow;

struct Node {
  Widget* widget;
  const LayoutRules* rules;
  std::vector<Node*> children;
  Vec2 preferred{0};
  Rect rect;

  /// The axis along which a row or a column runs.
  [[nodiscard]] int axis() const { return rules->flow == Flow::horizontal ? 0 : 1; }
  [[nodiscard]] float heightAt(float width) const {
    return widget->wrappedHeight(width).value_or(preferred.y);
  }
};

/// The cells of a grid.
struct Grid {
  Grid(const Node& node, float scale)
      : cell(node.rules->cellSize * scale),
        gap(Vec2(node.rules->spacing.x, node.rules->spacing[node.rules->spacing.y > 0 ? 1 : 0]) * scale),
        firstAxis(node.rules->constraint == LayoutRules::Constraint::rows ? 1 : 0) {
    const auto count = static_cast<float>(node.children.size());
    const bool isFlexible = node.rules->constraint == LayoutRules::Constraint::flexible;
    cells[firstAxis] = std::max(
        isFlexible ? std::ceil(std::sqrt(count)) : static_cast<float>(node.rules->constraintCount), 1.0F);
    cells[1 - firstAxis] = std::max(std::ceil(count / cells[firstAxis]), 1.0F);
  }

  [[nodiscard]] Vec2 offsetOf(size_t index) const {
    Vec2 place;
    place[firstAxis] = std::fmod(static_cast<float>(index), cells[firstAxis]);
    place[1 - firstAxis] = std::floor(static_cast<float>(index) / cells[firstAxis]);
    return place * (cell + gap);
  }

  Vec2 cell;
  Vec2 gap;
  /// The axis that is filled first.
  int firstAxis;
  Vec2 cells{1};
};

/// The children's preferred sizes must be known.
Vec2 preferredSize(const Node& node, float scale) {
  const LayoutRules& rules = *node.rules;
  if (rules.flow == Flow::none) return node.widget->preferredSize();
  const Vec2 padding = (rules.paddingMin + rules.paddingMax) * scale;
  if (rules.flow == Flow::grid) {
    const Grid grid(node, scale);
    return padding + grid.cells * grid.cell + (grid.cells - 1.0F) * grid.gap;
  }
  const int along = node.axis();
  Vec2 size(0);
  for (const Node* child : node.children) {
    size[along] += child->preferred[along];
    size[1 - along] = std::max(size[1 - along], child->preferred[1 - along]);
  }
  if (!node.children.empty())
    size[along] += rules.spacing.x * scale * static_cast<float>(node.children.size() - 1);
  return padding + size;
}

Rect anchoredIn(const Rect& parent, const Node& node, float scale) {
  const LayoutRules& rules = *node.rules;
  Rect rect{parent.position + rules.anchorMin * parent.size + rules.offsetMin * scale};
  rect.size = parent.position + rules.anchorMax * parent.size + rules.offsetMax * scale - rect.position;
  for (int axis = 0; axis < 2; ++axis) {
    if (!rules.fits[axis]) continue;
    const float wanted = axis == 0 ? node.preferred.x : node.heightAt(rect.size.x);
    rect.position[axis] += (rect.size[axis] - wanted) * rules.pivot[axis];
    rect.size[axis] = wanted;
  }
  return rect;
}

void placeInLine(const Node& node, const Rect& inside, float scale) {
  const int along = node.axis();
  const int across = 1 - along;
  Vec2 next = inside.position;
  for (Node* child : node.children) {
    Rect& rect = child->rect = {next, child->preferred};
    if (node.rules->stretchesChildren) rect.size[across] = inside.size[across];
    if (along == 1 && child->rules->fits.y) rect.size.y = child->heightAt(rect.size.x);
    rect.position[across] += (inside.size[across] - rect.size[across]) * node.rules->alignment;
    next[along] += rect.size[along] + node.rules->spacing.x * scale;
  }
}

void placeChildren(const Node& node, float scale) {
  const LayoutRules& rules = *node.rules;
  Rect inside = node.rect;
  if (rules.flow != Flow::none) {
    inside.position += rules.paddingMin * scale;
    inside.size -= (rules.paddingMin + rules.paddingMax) * scale;
  }
  inside.position.y += node.widget->scroll();
  if (rules.flow == Flow::none) {
    for (Node* child : node.children) child->rect = anchoredIn(inside, *child, scale);
  } else if (rules.flow == Flow::grid) {
    const Grid grid(node, scale);
    for (size_t i = 0; i < node.children.size(); ++i)
      node.children[i]->rect = {inside.position + grid.offsetOf(i), grid.cell};
  } else {
    placeInLine(node, inside, scale);
  }
}

Rect spaceOfRoot(const Manager& manager, const Node& root) {
  if (const Widget* parent = root.widget->parent()) return parent->rect();
  return root.rules->usesSafeArea || manager.usesSafeArea ? manager.safeArea : Rect{Vec2(0), manager.window};
}

}  // namespace

// The tree is walked without recursion, because scripts decide how deep it is.
std::vector<Placed> arrange(const Manager& manager) {
  std::unordered_map<const Widget*, Node> nodes;
  std::vector<Node*> oldestFirst;
  for (const auto& [id, widget] : manager.widgets()) {
    if (widget->layout) oldestFirst.push_back(&(nodes[widget.get()] = {widget.get(), &*widget->layout}));
  }
  std::ranges::sort(oldestFirst, {}, [](const Node* node) { return node->widget->serial; });

  std::vector<Node*> parentsFirst;
  for (Node* node : oldestFirst) {
    const auto parent = nodes.find(node->widget->parent());
    (parent != nodes.end() ? parent->second.children : parentsFirst).push_back(node);
  }
  const size_t roots = parentsFirst.size();
  for (size_t i = 0; i < parentsFirst.size(); ++i)
    std::ranges::copy(parentsFirst[i]->children, std::back_inserter(parentsFirst));

  const float scale = manager.layoutScale;
  for (auto node = parentsFirst.rbegin(); node != parentsFirst.rend(); ++node)
    (*node)->preferred = preferredSize(**node, scale);
  std::vector<Placed> placed;
  for (Node* node : parentsFirst) {
    if (placed.size() < roots) node->rect = anchoredIn(spaceOfRoot(manager, *node), *node, scale);
    placeChildren(*node, scale);
    placed.push_back({node->widget, node->rect,
                      node->children.empty() ? node->rect.size.y : node->children[0]->preferred.y});
  }
  return placed;
}

}  // namespace testd::engine::gui

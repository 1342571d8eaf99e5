#include "player_agent/engine/gui/list_rows.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/world/job.h"

namespace testd::engine::gui {

namespace {

/// In design units, around the rows and between them.
constexpr float margin = 8;

void copyStyle(const Widget& from, Widget& to) {
  to.setFont(from.font);
  to.setTextStyle(from.textScale, from.markup);
}

}  // namespace

void ListRows::createContent() {
  Widget& made = list_.manager.create({.kind = WidgetKind::decor,
                                       .id = list_.id + ".content",
                                       .size = Vec2(100),
                                       .atlas = list_.atlas,
                                       .z = list_.z});
  content_ = share(made);
  made.opacity = 0;
  made.setParent(&list_);
  made.editLayout().setAnchorPreset("stretchtop");
  layOutContent();
}

void ListRows::destroyContent() {
  clear();
  if (const Widget* holder = content()) list_.manager.destroy(holder->id);
}

Widget* ListRows::content() const {
  const auto held = content_.lock();
  return held && held->alive() ? held.get() : nullptr;
}

void ListRows::layOutContent() {
  Widget* holder = content();
  if (holder == nullptr) return;
  LayoutRules& rules = holder->editLayout();
  rules.flow = virtualized_ ? LayoutRules::Flow::none : LayoutRules::Flow::vertical;
  rules.fits = {false, !virtualized_};
  rules.paddingMin = rules.paddingMax = Vec2(margin);
  rules.spacing = {margin, 0};
  rules.stretchesChildren = true;
  rules.offsetMin = Vec2(0);
  rules.offsetMax = {0, virtualized_ ? 2 * margin + height() : 0};
  if (virtualized_) holder->size.y = rules.offsetMax.y * list_.manager.layoutScale;
}

void ListRows::restyle() {
  for (size_t i = first_; i < end_; ++i) {
    if (const auto label = row(i).label.lock(); label && label->alive()) copyStyle(list_, *label);
  }
}

void ListRows::destroyLabels() {
  for (size_t i = first_; i < end_; ++i) destroyLabel(i);
  first_ = end_ = 0;
}

std::string ListRows::add(std::string_view text) {
  checkRoom(count(), "items in a list");
  rows_.push_back({list_.id + ".item." + std::to_string(serial_++), std::string(text)});
  layOutContent();
  refresh();
  return rows_.back().id;
}

bool ListRows::remove(std::string_view id) {
  // The ids differ only in a number at the end, which counts up.
  const auto isBefore = [](const Row& row, std::string_view wanted) {
    return row.id.size() != wanted.size() ? row.id.size() < wanted.size() : row.id < wanted;
  };
  const auto start = rows_.begin() + static_cast<std::ptrdiff_t>(skipped_);
  const auto found = std::lower_bound(start, rows_.end(), id, isBefore);
  if (found == rows_.end() || found->id != id) return false;
  const auto index = static_cast<size_t>(found - start);
  // Each label of a virtualized list is anchored at its row, so all must be made again.
  virtualized_ ? destroyLabels() : destroyLabel(index);
  if (index < count() / 2) {
    std::move_backward(start, found, found + 1);
    rows_[skipped_++] = {};
  } else {
    rows_.erase(found);
  }
  if (skipped_ > count())
    rows_.erase(rows_.begin(), rows_.begin() + static_cast<std::ptrdiff_t>(std::exchange(skipped_, 0)));
  if (index < end_) --end_;
  layOutContent();
  refresh();
  return true;
}

void ListRows::clear() {
  destroyLabels();
  rows_.clear();
  skipped_ = 0;
  layOutContent();
}

ListRows::Row ListRows::at(int index) const {
  return index >= 0 && static_cast<size_t>(index) < count() ? row(static_cast<size_t>(index)) : Row();
}

void ListRows::setVirtualized(bool on) {
  if (std::exchange(virtualized_, on) == on) return;
  destroyLabels();
  layOutContent();
  refresh();
}

void ListRows::setItemHeight(float pixels) {
  if (!(pixels > 0) || std::exchange(itemHeight_, pixels) == pixels || !virtualized_) return;
  destroyLabels();
  layOutContent();
  refresh();
}

void ListRows::refresh() {
  size_t first = 0;
  size_t end = count();
  if (virtualized_) {
    const auto clamped = [&](float row) {
      return static_cast<size_t>(bounded(row, 0, static_cast<float>(count())));
    };
    const float top = std::max(-list_.scroll(), 0.0F);
    const float rowPixels = itemHeight_ * list_.manager.layoutScale;
    // One more row is made on each side.
    first = clamped(std::floor(top / rowPixels) - 1);
    end = clamped(std::ceil((top + std::max(list_.viewHeight(), 0.0F)) / rowPixels) + 1);
    if (end <= first) first = end = 0;
  }
  if (first != first_ || end != end_) list_.manager.isLayoutDue = true;
  const size_t oldFirst = std::exchange(first_, first);
  const size_t oldEnd = std::exchange(end_, end);
  for (size_t i = oldFirst; i < std::min(oldEnd, first); ++i) destroyLabel(i);
  for (size_t i = std::max(oldFirst, end); i < oldEnd; ++i) destroyLabel(i);
  for (size_t i = first; i < std::min(end, oldFirst); ++i) makeLabel(i);
  for (size_t i = std::max(first, oldEnd); i < end; ++i) makeLabel(i);
}

void ListRows::makeLabel(size_t index) {
  if (content() == nullptr || list_.manager.find(row(index).id) != nullptr) return;
  Widget& label = list_.manager.create(
      {.id = row(index).id, .font = list_.font, .text = row(index).text, .atlas = list_.atlas, .z = list_.z});
  rows_[skipped_ + index].label = share(label);
  copyStyle(list_, label);
  label.setParent(content());
  if (!virtualized_) return;
  LayoutRules& rules = label.editLayout();
  rules.setAnchorPreset("stretchtop");
  rules.offsetMin = {margin, margin + static_cast<float>(index) * itemHeight_};
  rules.offsetMax = {-margin, rules.offsetMin.y + itemHeight_};
}

void ListRows::destroyLabel(size_t index) {
  if (const auto label = row(index).label.lock(); label && label->alive()) list_.manager.destroy(label->id);
}

}  // namespace testd::engine::gui

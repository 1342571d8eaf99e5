#include "player_agent/engine/gui/list_rows.h"

#include <algorithm>
#include <cmath>

#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/world/job.h"

namespace testd::engine::gui {

std::string ListRows::add(std::string_view text) {
  checkRoom(rows_.size(), "items in a list");
  rows_.push_back({list_.id + ".item." + std::to_string(serial_++), std::string(text)});
  refresh();
  return rows_.back().id;
}

bool ListRows::remove(std::string_view id) {
  const auto found = std::find_if(rows_.begin(), rows_.end(), [&](const Row& row) { return row.id == id; });
  if (found == rows_.end()) return false;
  const auto index = static_cast<size_t>(found - rows_.begin());
  destroyLabel(index);
  rows_.erase(found);
  if (index < first_) --first_;
  if (index < end_) --end_;
  refresh();
  return true;
}

void ListRows::clear() {
  for (size_t i = first_; i < end_; ++i) destroyLabel(i);
  rows_.clear();
  first_ = end_ = 0;
}

ListRows::Row ListRows::at(int index) const {
  return index >= 0 && static_cast<size_t>(index) < count() ? rows_[static_cast<size_t>(index)] : Row();
}

void ListRows::setVirtualized(bool on) {
  virtualized_ = on;
  refresh();
}

void ListRows::setItemHeight(float pixels) {
  constexpr float tallest = 1e6;
  itemHeight_ = bounded(pixels, 1, tallest);
  refresh();
}

void ListRows::refresh() {
  size_t first = 0;
  size_t end = count();
  if (virtualized_) {
    const auto clamped = [&](float row) {
      return static_cast<size_t>(bounded(row, 0, static_cast<float>(count())));
    };
    const float top = -list_.scroll();
    first = clamped(std::floor(top / itemHeight_));
    end = std::max(first, clamped(std::ceil((top + list_.viewHeight()) / itemHeight_)));
  }
  const size_t oldFirst = std::exchange(first_, first);
  const size_t oldEnd = std::exchange(end_, end);
  for (size_t i = oldFirst; i < std::min(oldEnd, first); ++i) destroyLabel(i);
  for (size_t i = std::max(oldFirst, end); i < oldEnd; ++i) destroyLabel(i);
  for (size_t i = first; i < std::min(end, oldFirst); ++i) makeLabel(i);
  for (size_t i = std::max(first, oldEnd); i < end; ++i) makeLabel(i);
}

void ListRows::makeLabel(size_t index) {
  Widget& label =
      list_.manager.create({.id = rows_[index].id,
                            .font = list_.font,
                            .text = rows_[index].text,
                            .position = list_.position + Vec2(0, static_cast<float>(index) * itemHeight_),
                            .atlas = list_.atlas,
                            .z = list_.z});
  rows_[index].label = share(label);
  label.setParent(&list_);
}

void ListRows::destroyLabel(size_t index) {
  if (const auto label = rows_[index].label.lock(); label && label->alive()) list_.manager.destroy(label->id);
}

}  // namespace testd::engine::gui

#pragma once

#include <memory>
#include <string>
#include <vector>

namespace testd::engine::gui {

class Widget;

/// A list view's items. Each has a label widget; in a virtualized list, only the visible items do.
class ListRows {
 public:
  struct Row {
    std::string id;
    std::string text;
    std::weak_ptr<Widget> label;
  };

  explicit ListRows(Widget& list) : list_(list) {}
  /// Creates the child that holds the labels, `<list>.content`.
  void createContent();
  /// Destroys that child and the labels.
  void destroyContent();
  /// Gives the labels the list's text style.
  void restyle();

  /// Returns the item's id.
  std::string add(std::string_view text);
  bool remove(std::string_view id);
  void clear();
  /// Returns an empty row for an index out of range.
  [[nodiscard]] Row at(int index) const;
  [[nodiscard]] size_t count() const { return rows_.size() - skipped_; }
  [[nodiscard]] float height() const { return static_cast<float>(count()) * itemHeight_; }

  void setVirtualized(bool on);
  [[nodiscard]] bool virtualized() const { return virtualized_; }
  void setItemHeight(float pixels);
  [[nodiscard]] float itemHeight() const { return itemHeight_; }

  /// These give the range of rows that have labels.
  [[nodiscard]] size_t firstMade() const { return first_; }
  [[nodiscard]] size_t countMade() const { return end_ - first_; }
  /// Makes and destroys labels after the view has changed.
  void refresh();

 private:
  [[nodiscard]] Widget* content() const;
  void layOutContent();
  void destroyLabels();
  void makeLabel(size_t index);
  void destroyLabel(size_t index);
  [[nodiscard]] const Row& row(size_t index) const { return rows_[skipped_ + index]; }

  Widget& list_;
  std::weak_ptr<Widget> content_;
  /// The first `skipped_` are empty, so that removing a row near the start need not move all the others.
  std::vector<Row> rows_;
  size_t skipped_ = 0;
  size_t first_ = 0;
  size_t end_ = 0;
  size_t serial_ = 0;
  float itemHeight_ = 32;
  bool virtualized_ = false;
};

}  // namespace testd::engine::gui

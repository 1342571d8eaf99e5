#pragma once

#include <optional>

namespace testd::engine::gui {

/// The vertical offset of a scroll view, from `-range()` to 0. A drag can pull it a little beyond either end,
/// and gives it momentum.
class Scroller {
 public:
  explicit Scroller(float height) : view_(height), content_(height) {}

  [[nodiscard]] float offset() const { return offset_; }
  [[nodiscard]] float viewHeight() const { return view_; }
  [[nodiscard]] float range() const { return content_ > view_ ? content_ - view_ : 0; }
  void setExtents(float view, float content);
  void jumpTo(float offset);

  /// `y` is the pointer's.
  void grab(float y);
  void dragTo(float y);
  void release() { pointer_.reset(); }
  /// Coasts, or springs back from beyond an end.
  void advance(float seconds);

 private:
  [[nodiscard]] float withinRange(float offset) const;

  float view_;
  float content_;
  float offset_ = 0;
  float lastOffset_ = 0;
  float velocity_ = 0;
  std::optional<float> pointer_;
};

}  // namespace testd::engine::gui

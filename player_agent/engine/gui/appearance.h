#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "player_agent/engine/gui/layout_rules.h"

namespace testd::engine::gui {

class Manager;
class Widget;

/// How the widgets will be drawn at the end of this frame, when any layout that is due has been done.
class Appearance {
 public:
  explicit Appearance(const Manager& manager);

  /// The rectangle that the widget draws in. For a label it is that of the text.
  [[nodiscard]] Rect rectOf(const Widget& widget) const;
  /// The scroll view that clips the widget, or null. In Orkige each clips the whole of its layer.
  [[nodiscard]] const Widget* clipperOf(const Widget& widget) const;
  /// Says why a user cannot read all of the widget's text, if that is so.
  [[nodiscard]] std::optional<std::string> whyTextIsCut(const Widget& widget) const;

 private:
  [[nodiscard]] Rect boxOf(const Widget& widget) const;

  const Manager& manager_;
  std::unordered_map<const Widget*, Rect> moved_;
};

}  // namespace testd::engine::gui

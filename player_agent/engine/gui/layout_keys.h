#pragma once

#include <string>
#include <vector>

#include "player_agent/engine/gui/layout_file.h"

namespace testd::engine::gui {

class Widget;

/// Applies the keys of a section that place a widget and its children. Returns the keys whose values are
/// names that Orkige does not know.
std::vector<std::string> applyLayoutKeys(Widget& widget, const LayoutSection& section);

}  // namespace testd::engine::gui

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace testd::engine::gui {

class Manager;

/// Builds the widgets that an .oui file describes, and returns their ids. What Orkige skips is a warning with
/// the file and the line: a whole file that is missing or has a syntax error, or else a section or a value.
/// Throws ScriptError for a widget that Orkige would crash on.
std::vector<std::string> buildLayout(Manager& manager, std::string_view name);

/// Builds a layout, and plays the enter transitions that it declares.
void loadLayout(Manager& manager, std::string_view name);

}  // namespace testd::engine::gui

#pragma once

#include <string_view>

namespace testd::engine::gui {

class Manager;

/// Builds what an .oui file describes. Throws ScriptError with the file, the line and the cause; after a
/// fault of syntax, an unknown type or a taken id, nothing has been made.
void loadLayout(Manager& manager, std::string_view name);

}  // namespace testd::engine::gui

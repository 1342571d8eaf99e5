#pragma once

#include <string>

#include "player_agent/engine/gui/atlas.h"

namespace testd::engine {
class World;
}

namespace testd::engine::gui {

/// The measurements of `gui_default`, the atlas that comes with Orkige's player.
Atlas defaultAtlas();

/// Reads `<name>.ogui` and its fonts. Throws ScriptError if it is missing or invalid.
Atlas loadAtlas(World& world, const std::string& name);

}  // namespace testd::engine::gui

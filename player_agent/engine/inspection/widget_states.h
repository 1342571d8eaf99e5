#pragma once

#include "proto/results/trace.h"

namespace testd::engine {

class World;

/// Returns the world's widgets as they will be drawn at the end of this frame, and sets `window` if it has a
/// GUI.
NameMap<std::optional<WidgetState>> widgetStates(const World& world, std::array<float, 2>& window);

}  // namespace testd::engine

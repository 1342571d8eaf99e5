#pragma once

#include "player_agent/engine/binding/api.h"

/// The parts of bindGui.
namespace testd::engine {

void bindGuiFactory(Api& api);
void bindGuiManager(Api& api);
void bindGuiWidgets(Api& api);
void bindGuiScreens(Api& api);
void bindGuiVerbs(Api& api);

}  // namespace testd::engine

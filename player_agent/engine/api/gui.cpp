#include "player_agent/engine/api/gui.h"

#include "player_agent/engine/api/all.h"

namespace testd::engine {

void bindGui(Api& api) {
  bindGuiFactory(api);
  bindGuiManager(api);
  bindGuiWidgets(api);
  bindGuiScreens(api);
  bindGuiVerbs(api);
}

}  // namespace testd::engine

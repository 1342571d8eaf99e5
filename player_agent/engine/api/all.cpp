#include "player_agent/engine/api/all.h"

#include "player_agent/engine/api/gui.h"
#include "player_agent/engine/api/presentation.h"

namespace testd::engine {

void bindPresentation(Api& api) {
  bindRendering(api);
  bindEffects(api);
  bindVisuals(api);
  bindAnimation(api);
  bindServices(api);
  bindRawTypes(api);
}

void bindGui(Api& api) {
  bindGuiFactory(api);
  bindGuiManager(api);
  bindGuiWidgets(api);
  bindGuiScreens(api);
  bindGuiVerbs(api);
}

const Api& luaApi() {
  struct Whole : Api {
    Whole() {
      // This order is also the order of the sections in the API reference.
      bindMath(*this);
      bindScripting(*this);
      bindData(*this);
      bindObjects(*this);
      bindScheduling(*this);
      bindState(*this);
      bindInput(*this);
      bindTestWorlds(*this);
      bindChecks(*this);
      bindExploration(*this);
      bindPhysics(*this);
      bindPresentation(*this);
      bindLevels(*this);
      bindGui(*this);
      bindLocale(*this);
    }
  };
  static const Whole api;
  return api;
}

}  // namespace testd::engine

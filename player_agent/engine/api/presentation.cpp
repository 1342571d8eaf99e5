#include "player_agent/engine/api/presentation.h"

#include "player_agent/engine/api/all.h"

namespace testd::engine {

void bindPresentation(Api& api) {
  bindRendering(api);
  bindEffects(api);
  bindVisuals(api);
  bindAnimation(api);
  bindServices(api);
  bindRawTypes(api);
}

}  // namespace testd::engine

#pragma once

#include "player_agent/engine/binding/api.h"

/// The parts of the API table. Each is one file of this folder, or a few related ones.
namespace testd::engine {

/// Returns the ease that a script names, and warns if there is none.
std::function<double(double)> easeArgument(const Call& call, Text name);

void bindMath(Api& api);
void bindScripting(Api& api);
void bindData(Api& api);
void bindObjects(Api& api);
void bindScheduling(Api& api);
void bindChecks(Api& api);
void bindExploration(Api& api);
void bindState(Api& api);
/// What `save.flush` does.
bool flushSave(World& world);
void bindInput(Api& api);
void bindTestWorlds(Api& api);
void bindPhysics(Api& api);
void bindPresentation(Api& api);
void bindLevels(Api& api);
void bindGui(Api& api);
void bindLocale(Api& api);

}  // namespace testd::engine

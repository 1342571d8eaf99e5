#pragma once

#include <string>

#include "orchestrator/engines/guest/engine_folder.h"
#include "proto/project/project.h"

/// The copy of a project that Orkige's player opens. player_agent/guests/orkige/ has the other half.
namespace testd::guest::staged {

/// These are relative to the engine's folder.
inline constexpr const char* projectFolder = "project";
inline constexpr const char* mailFile = "project/orkige-testd/mail.lua";
inline constexpr const char* idleScene = "project/orkige-testd/idle.oscene";
inline constexpr const char* playScene = "project/orkige-testd/play.oscene";
/// These are relative to the project.
inline constexpr const char* guestFile = "tests/orkige-testd.test.lua";
inline constexpr const char* startSceneFile = "orkige-testd/start.oscene";

extern const char* const emptyScene;

/// Brings the copy up to date, with each Lua file wrapped and the guest added. Returns the path of its
/// manifest. Throws InputError if the project has a file of the guest's name.
std::string stage(const Project& project, EngineFolder& folder);

}  // namespace testd::guest::staged

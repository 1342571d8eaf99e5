#pragma once

#include <string>

#include "player_agent/link/dial_options.h"
#include "player_agent/player/standalone/options.h"

/// The commands of orkige_player. with_scripting.cpp and without_scripting.cpp each define them.
namespace testd {

/// Each returns the exit code, or throws Error.
int runTests(const StandaloneOptions& options);
int serveAsAgent(const DialOptions& options);
/// Takes the arguments that follow --bridge, which only orkige-testd gives.
int serveAsBridge(int argc, char** argv);
int printApiReference();
int printApiDefinitions();

/// Returns the text that --version prints after the release number.
std::string buildDescription();

}  // namespace testd

#pragma once

#include "orchestrator/engines/bridge.h"
#include "orchestrator/engines/engine_options.h"

namespace testd {

namespace guest {
class GuestEngine;
}

/// Makes an adapter that keeps its files in the given folder.
using EngineMaker = std::unique_ptr<guest::GuestEngine> (*)(const EngineOptions&,
                                                            const std::filesystem::path&);

/// Serves with the bridge that runs each lease in a guest inside the engine. Returns the exit code.
int runGuestBridge(const BridgeOptions& options, const EngineOptions& engine, EngineMaker make);

}  // namespace testd

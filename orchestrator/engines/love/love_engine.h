#pragma once

#include <filesystem>
#include <memory>

#include "orchestrator/engines/engine_options.h"
#include "orchestrator/engines/guest/guest_engine.h"

namespace testd::guest {

/// Returns the adapter for LÖVE. It makes the folder `scratch`, and removes it. Throws Error.
std::unique_ptr<GuestEngine> makeLoveEngine(const EngineOptions& options,
                                            const std::filesystem::path& scratch);

}  // namespace testd::guest

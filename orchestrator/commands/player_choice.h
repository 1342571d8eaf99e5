#pragma once

#include <filesystem>
#include <functional>

#include "orchestrator/commands/options.h"
#include "orchestrator/launch/child_process.h"
#include "orchestrator/launch/launcher.h"

namespace testd {

/// What starts one of the suite's players: a program that hosts the agent, or a bridge to a stock player,
/// which keeps its files in `scratch`. Throws Error.
ChildSpec playerCommand(const SuiteOptions& suite, const std::filesystem::path& scratch);

/// Throws InputError if the suite has a stock player and asks for what that cannot do. `given` says whether
/// a flag was on the command line.
void requireStockCanRun(const SuiteOptions& suite, const std::function<bool(const char*)>& given);

/// Ends a run whose players never dialled in. `last` is how the last of them ended.
CutShort explainUndialled(const SuiteOptions& suite, const std::string& reason, const PlayerExit& last);

}  // namespace testd

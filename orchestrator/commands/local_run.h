#pragma once

#include "orchestrator/commands/options.h"
#include "orchestrator/scheduler/events.h"

namespace testd {

/// How many players `suite` asks for.
size_t playerCount(const SuiteOptions& suite);

/// Carries one run through on child processes, with the core listening on a private Unix socket, and
/// returns its exit code. `log` has begun; this finishes it, on SIGINT and SIGTERM too. No child is left.
int runLocally(const SuiteOptions& suite, Submit run, RunLog& log);

}  // namespace testd

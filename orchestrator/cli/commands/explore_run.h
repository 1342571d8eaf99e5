#pragma once

#include "orchestrator/cli/commands/suite_run.h"

namespace testd {

struct ExploreOptions : RunOptions {
  /// The folder for the tests that it writes, or empty.
  std::string out;
};

/// Searches the game in one run, confirms each finding in a run of its own, and reports both as one. Returns
/// the exit code. Throws Error only before the artifact is created.
int runExploration(ExploreOptions options);

}  // namespace testd

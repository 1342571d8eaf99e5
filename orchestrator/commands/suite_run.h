#pragma once

#include "orchestrator/client/remote_run.h"
#include "orchestrator/commands/launcher_choice.h"
#include "orchestrator/commands/local_run.h"
#include "proto/console/output_options.h"
#include "proto/reports/options.h"

namespace testd {

struct RunOptions {
  /// This program, as the user named it.
  std::string program;
  SuiteOptions suite;
  OutputOptions output;
  ReportOptions reports;
  RemoteOptions remote;
  LaunchOptions launch;
  double playerWaitSeconds = 60;
  std::string timings;
  bool smoke = false;
  uint32_t smokeFrames = 120;
  bool failed = false;
  bool watch = false;
  /// The command line, and not the project's config, leaves out tests by tag or by name.
  bool narrowed = false;
};

using LocalRunner = std::function<decltype(runLocally)>;

/// One run, from opening the project to its last report. Returns the exit code. `runner` is not called if the
/// run goes elsewhere, or needs no player. Throws Error before the artifact is made.
int runSuite(RunOptions options, const LocalRunner& runner = runLocally);

}  // namespace testd

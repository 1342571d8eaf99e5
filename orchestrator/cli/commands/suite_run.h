#pragma once

#include "orchestrator/cli/commands/launcher_choice.h"
#include "orchestrator/cli/commands/local_players.h"
#include "orchestrator/client/remote_run.h"
#include "orchestrator/reports/console/output_options.h"
#include "orchestrator/reports/options.h"
#include "orchestrator/run/failures/run_setup.h"

namespace testd {

struct RunOptions {
  /// This executable's name, as the user typed it.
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
  /// The real engine of --compare-with, or empty. If it is set, `suite.players.engine` is that engine too.
  std::string compareWith;
  double tolerance = 0.01;
  bool addsToHistory = true;
  /// What the command line and the environment add to the project's config. A failure is stored with it.
  RunSetup setup;
  /// The tags and exclusions that come from the project's config, without those of the command line.
  Selection configured;
  /// Whether the command line has --require or --each.
  bool choosesLabels = false;
  /// Whether the command line says where the tests run, and whether a rerun has to say --engine even if it is
  /// the headless one, to override the config.
  bool choosesEngine = false;
  bool namesEngine = false;
  /// Rebuilds the options of this command line, adding the environment and flags of another setup.
  std::function<RunOptions(const RunSetup&)> withSetup;
};

/// Returns the command that starts this run, without its settings and selection.
std::string commandOf(const RunOptions& options);

/// Returns the options of this run's console that no flag decides.
ConsoleOptions consoleFor(const RunOptions& options);

/// Adds --server, and the flags that go with it.
void addServerFlags(Flags& flags, RemoteOptions& remote);

/// Throws InputError for a flag that has no effect on a server's players, or none without them.
void requireServerFlagsFit(const RunOptions& options, const Flags& flags, const Given& given);

using LocalRunner = std::function<decltype(runLocally)>;

/// Executes a run, from opening the project to writing its reports, and returns the exit code. With --failed
/// it makes one run for each set of stored settings, until one fails. `runner` is not called if the run is
/// remote or needs no player. Throws Error only before the artifact is created.
int runSuite(const RunOptions& options, const LocalRunner& runner = runLocally);

/// Executes --compare-with, and returns the exit code. Throws Error only before the artifact is created.
int compareEngines(const RunOptions& options);

/// Runs the suite, and again on each save, until interrupted. Each round gets its options from `readOptions`,
/// which may throw Error. Throws Error if the project cannot be opened or watched at first.
int watchSuite(const RunOptions& first, const std::function<RunOptions()>& readOptions);

}  // namespace testd

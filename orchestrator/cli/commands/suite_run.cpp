#include "orchestrator/cli/commands/suite_run.h"

#include <fmt/core.h>

#include <fstream>

#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/cli/commands/failed_tests.h"
#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/cli/commands/private_server.h"
#include "orchestrator/cli/commands/shard_input.h"
#include "orchestrator/reports/run_output.h"
#include "orchestrator/reports/snapshot_writer.h"
#include "orchestrator/run/failures/failure_keeper.h"
#include "proto/base/folders.h"
#include "proto/base/text.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

constexpr Bounds stateBounds{uint64_t{1} << 30U, 30 * secondsPerDay};

/// Once a day, clears old artifacts, digests and failures out of the state folder.
void tidy(const fs::path& state, const fs::path& artifact) {
  std::error_code never;
  const fs::path stamp = state / "tidied";
  const auto tidied = fs::last_write_time(stamp, never);
  if (state.empty() || (!never && tidied > fs::file_time_type::clock::now() - std::chrono::days(1))) return;
  if (!(std::ofstream(stamp) << '\n')) return;
  for (const char* folder : {"digests", FailureFile::folderName})
    prune(state / folder, stateBounds, [](const std::string& /*name*/) { return false; });
  prune(state / "runs", stateBounds, [&](const std::string& name) {
    return name == artifact.filename() || !name.starts_with("tests-") || !name.ends_with(".jsonl");
  });
}

std::string runnerOf(const RunOptions& options) {
  const PlayerOptions& players = options.suite.players;
  const char* noun = players.stock ? "stock player" : "player";
  if (options.launch.onCluster())
    return counted(options.launch.clusterPlayers(), noun) + " on " + options.launch.clusterName();
  if (players.engine.isBridged()) return counted(playerCount(players), noun) + " on " + players.engine.name;
  const std::string& server = options.remote.server.address;
  return server.empty() ? counted(playerCount(players), noun) : "the players of " + server;
}

/// Writes the reports even though nothing runs, so that older ones are not mistaken for this run's.
int runNothing(const RunOptions& options, const Project& project, const EarlierFailures& earlier,
               RunOutput& output) {
  ConsoleOptions shown = consoleFor(options);
  shown.quiet = true;
  RunLog& log = output.open(project, shown, options.suite.exitPolicy);
  Console& console = output.console();
  for (const std::string& note : earlier.notes) console.notice(note);
  console.alsoLeftOut("every file, since " + earlier.nothingBecause);
  console.explainEmptyRun(
      "error: --failed has nothing to run\n  hint: leave it out to run the whole suite; --allow-empty makes "
      "this "
      "exit 0\n");
  log.begin(project, {}, options.suite.settings, output.started());
  return output.finish(log.finish({}));
}

int runHere(const RunOptions& options, const Project& project, Discovery found, Job job, RunLog& log,
            std::time_t started, const LocalRunner& runner) {
  const SuiteOptions& suite = options.suite;
  const History history = historyIn(options.output.artifact.stateDir);
  const std::unique_ptr<Reporter> recorder = history.recorder(project.content);
  const std::string name = newRunName();
  if (options.addsToHistory) log.addReporter(*recorder);
  log.begin(project, found, suite.settings, started, name);

  PlayerOptions players = suite.players;
  if (found.files.empty() && !options.watch) players.count = 1;
  const auto makeJob = [&] {
    job.open = {0, project.location, suite.settings};
    job.files = std::move(found.files);
    job.durations = history.durations(project.manifest.name);
    return std::move(job);
  };
  return runner(players, name, makeJob, log);
}

int runOnce(RunOptions options, const LocalRunner& runner, RerunProgress& progress) {
  const SuiteOptions& suite = options.suite;
  const fs::path state = stateFolder(options.output.artifact.stateDir);
  RunOutput output(options.output, options.reports, suite.project, options.timings);
  const Project project = openProject(suite.project);
  const FailureFile failures(state, project.location, options.smoke);
  EarlierFailures earlier = options.failed ? selectFailures(failures, *project.content, options, progress)
                                           : recallFailures(failures);
  if (!earlier.nothingBecause.empty()) return runNothing(options, project, earlier, output);

  Discovery found = discover(*project.content, suite.settings);
  Job job;
  if (suite.settings.shard.count > 0) job.shard = shardInputFor(*project.content, options.timings);
  job.shard.byFile = suite.players.stock.has_value();
  if (options.watch) {
    for (const Failure& each : earlier.failures)
      job.urgent.insert({each.file, testKey(each.file, each.name)});
  }
  std::optional<PrivateServer> own;
  if (options.launch.onCluster()) own.emplace(options.remote);
  std::optional<RemoteRun> remote;
  if (own || !options.remote.server.address.empty()) {
    remote.emplace(
        own ? own->client() : options.remote, project,
        Submission{.settings = suite.settings, .shownAs = suite.project, .exitPolicy = suite.exitPolicy},
        state);
  }
  if (own)
    own->start(options.launch, suite.players, options.playerWaitSeconds,
               historyIn(options.output.artifact.stateDir));

  ConsoleOptions shown = consoleFor(options);
  if (options.failed && !earlier.failures.empty()) {
    const std::string flags = narrowingFlags(suite.settings.selection);
    shown.nothingSelected = "error: --failed" + (flags.empty() ? "" : " with" + printable(flags)) +
                            " selects none of the tests that failed\n  hint: they stay on the list, and "
                            "--failed runs them once nothing leaves them out\n";
  }
  RunLog& log = output.open(project, shown, suite.exitPolicy);
  Console& console = output.console();
  for (const std::string& note : earlier.notes) console.notice(note);
  if (earlier.filesGone > 0)
    console.alsoLeftOut(counted(earlier.filesGone, "failed file") + " that the project no longer has");
  FailureKeeper keeper(failures, std::move(earlier.failures),
                       {options.setup, options.configured, suite.exitPolicy.failOnFlaky}, console);
  // The keeper must come before the console, because it adds to the console's summary.
  if (!suite.settings.check) log.addFirstReporter(keeper);
  SnapshotWriter snapshots(project.folder(), console);
  if (suite.settings.updateSnapshots) log.addFirstReporter(snapshots);
  const int exitCode =
      remote ? remote->execute(log, console)
             : runHere(options, project, std::move(found), std::move(job), log, output.started(), runner);
  tidy(state, output.artifactPath());
  return snapshots.finish(output.finish(exitCode));
}

}  // namespace

std::string commandOf(const RunOptions& options) {
  const PlayerOptions& players = options.suite.players;
  const Endpoint& server = options.remote.server;
  std::string command = fmt::format("{} {} --project {}", shellQuote(options.program),
                                    commandNameOf(options.suite.settings), shellQuote(options.suite.project));
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) command.append(" ").append(name).append(" ").append(shellQuote(value));
  };
  add("--player", players.program);
  add("--stock-player", players.stock.value_or(""));
  if (!options.compareWith.empty()) {
    add("--compare-with", options.compareWith);
    if (options.tolerance != RunOptions().tolerance) add("--tolerance", fmt::format("{}", options.tolerance));
  } else if (players.engine.isBridged() || options.namesEngine) {
    add("--engine", players.engine.name);
  }
  command += engineCommandFlags(players.engine);
  for (const auto& label : players.labels) add("--label", labelText({label}));
  add("--server", server.address);
  add("--credentials", server.credentials);
  return command;
}

ConsoleOptions consoleFor(const RunOptions& options) {
  return {.command = commandOf(options), .runner = runnerOf(options)};
}

int runSuite(const RunOptions& options, const LocalRunner& runner) {
  RerunProgress progress;
  bool anyPassed = false;
  while (true) {
    const int exitCode = runOnce(options, runner, progress);
    // Each run overwrites the reports, so a run that failed has to be the last.
    if (exitCode != exitPassed && exitCode != exitNoTests) return exitCode;
    anyPassed = anyPassed || exitCode == exitPassed;
    if (!progress.more) return anyPassed ? exitPassed : exitNoTests;
  }
}

}  // namespace testd

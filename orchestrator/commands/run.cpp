#include <unistd.h>

#include <fstream>

#include "orchestrator/client/remote_run.h"
#include "orchestrator/commands/commands.h"
#include "orchestrator/commands/local_run.h"
#include "orchestrator/commands/player_choice.h"
#include "orchestrator/commands/private_server.h"
#include "orchestrator/commands/server_options.h"
#include "orchestrator/commands/shard_input.h"
#include "proto/base/folders.h"
#include "proto/base/text.h"
#include "proto/console/output_options.h"
#include "proto/project/discovery.h"
#include "proto/reports/ci_reports.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

constexpr uint32_t usualSmokeFrames = 120;
constexpr int64_t mostSmokeFrames = 1'000'000;
constexpr Bounds stateBounds{uint64_t{1} << 30U, 30 * secondsPerDay};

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
  uint32_t smokeFrames = usualSmokeFrames;
};

/// Once a day, clears old artifacts and remembered digests out of the state folder.
void tidy(const fs::path& state, const fs::path& artifact) {
  std::error_code never;
  const fs::path stamp = state / "tidied";
  const auto tidied = fs::last_write_time(stamp, never);
  if (state.empty() || (!never && tidied > fs::file_time_type::clock::now() - std::chrono::days(1))) return;
  if (!(std::ofstream(stamp) << '\n')) return;
  prune(state / "digests", stateBounds, [](const std::string& /*name*/) { return false; });
  prune(state / "runs", stateBounds, [&](const std::string& name) {
    return name == artifact.filename() || !name.starts_with("tests-") || !name.ends_with(".jsonl");
  });
}

std::string runnerOf(const RunOptions& options) {
  const PlayerOptions& players = options.suite.players;
  const char* noun = players.stock ? "stock player" : "player";
  if (options.launch.onCluster()) return counted(options.launch.clusterPlayers(), noun) + " on Nomad";
  const std::string& server = options.remote.server.address;
  return server.empty() ? counted(playerCount(players), noun) : "the players of " + server;
}

ConsoleOptions consoleFor(const RunOptions& options, const std::string& report) {
  const PlayerOptions& players = options.suite.players;
  const Endpoint& server = options.remote.server;
  std::string command = shellQuote(options.program) + " run --project " + shellQuote(options.suite.project);
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) command.append(" ").append(name).append(" ").append(shellQuote(value));
  };
  add("--player", players.program);
  add("--stock-player", players.stock.value_or(""));
  for (const auto& label : players.labels) add("--label", labelText({label}));
  add("--server", server.address);
  add("--credentials", server.credentials);
  return {.terminal = Terminal::detect(STDOUT_FILENO, options.output.colour),
          .quiet = options.output.quiet,
          .verbose = options.output.verbose,
          .slowSeconds = options.output.slowSeconds,
          .project = options.suite.project,
          .command = command,
          .report = report,
          .runner = runnerOf(options),
          .page = options.reports.html};
}

int runHere(const RunOptions& options, const Project& project, Discovery found, ShardInput shard, RunLog& log,
            std::time_t started) {
  const SuiteOptions& suite = options.suite;
  const History history = historyIn(options.output.artifact.stateDir);
  const std::unique_ptr<Reporter> recorder = history.recorder();
  const std::string name = newRunName();
  log.alsoTell(*recorder);
  log.begin(project, found, suite.settings, started, name);

  PlayerOptions players = suite.players;
  if (found.files.empty()) players.count = 1;
  const auto makeJob = [&] {
    return Job{.open = {0, project.location, suite.settings},
               .files = std::move(found.files),
               .durations = history.durations(project.manifest.name),
               .shard = std::move(shard)};
  };
  return runLocally(players, name, makeJob, log);
}

int run(const RunOptions& options) {
  const SuiteOptions& suite = options.suite;
  const std::time_t started = std::time(nullptr);
  const fs::path state = stateFolder(options.output.artifact.stateDir);
  CiReports reports(options.reports, suite.project, {options.output.artifact.report, options.timings});
  const Project project = openProject(suite.project);
  Discovery found = discover(*project.content, suite.settings);
  ShardInput shard =
      suite.settings.shard.count > 0 ? shardInputFor(*project.content, options.timings) : ShardInput();
  shard.byFile = suite.players.stock.has_value();
  std::optional<PrivateServer> own;
  if (options.launch.onCluster()) own.emplace(options.remote);
  std::optional<RemoteRun> remote;
  if (own || !options.remote.server.address.empty()) {
    remote.emplace(
        own ? own->client() : options.remote, project,
        Submission{.settings = suite.settings, .shownAs = suite.project, .policy = suite.exitPolicy}, state);
  }
  if (own)
    own->start(options.launch, suite.players, options.playerWaitSeconds,
               historyIn(options.output.artifact.stateDir));

  auto artifact = std::make_unique<Artifact>(options.output.artifact, started);
  const std::string report = artifact->path();
  Console console(consoleFor(options, report), project.content);
  RunLog log(std::move(artifact), console, suite.exitPolicy);
  log.alsoTell(reports);
  const int exitCode = remote ? remote->carryOut(log, console)
                              : runHere(options, project, std::move(found), std::move(shard), log, started);
  tidy(state, report);
  return reports.finish(exitCode);
}

/// A flag that would do nothing is refused, lest the user count on it.
void requireConsistent(const RunOptions& options, const Flags& flags, const Given& given) {
  const bool remote = !options.remote.server.address.empty();
  if (given.contains("--server") && !remote)
    throw InputError("--server is empty", "leave it out to run on this machine");
  if (given.contains("--smoke-frames") && !options.smoke) throw InputError("--smoke-frames requires --smoke");
  if (given.contains("--timings") && !given.contains("--shard")) throw InputError("--timings needs --shard");
  if (remote && given.contains("--shard"))
    throw InputError("--shard cannot be used with --server",
                     "a server spreads a run over its players by itself");
  for (const Flag& flag : flags) {
    if (!given.contains(flag.name())) continue;
    if (remote && flag.group == "Players") {
      throw InputError(flag.name() + " has no effect with --server",
                       "a server has its own players; choose among them with --require");
    }
    const bool travels = options.launch.onCluster() && flag.name().starts_with("--max-project-");
    if (!remote && !travels && flag.group == "On a server") throw InputError(flag.name() + " needs --server");
  }
  requireLauncherFits(options.launch, options.suite.players, flags, given);
  checkSettings(options.suite.settings);
  requireStockCanRun(options.suite.players, options.suite.settings, given);
}

}  // namespace

CommandSpec runCommand(const std::string& program) {
  const auto options = std::make_shared<RunOptions>(RunOptions{program});
  Flags flags = suiteFlags(options->suite);
  flags.push_back(stockPlayerFlag(options->suite.players));
  addGroup(flags, "Verdict",
           {flag::toggle("--check-determinism", options->suite.settings.checkDeterminism,
                         "Run each play-mode test in two processes, and fail it if a frame differs")});
  addLaunchFlags(flags, options->launch);
  addGroup(flags, clusterGroup,
           {flag::seconds("--player-wait", options->playerWaitSeconds,
                          "How long to wait when no player fits (default 60)")});

  RemoteOptions& remote = options->remote;
  Flags server = endpointFlags(remote.server);
  server.insert(server.begin(),
                flag::text("--server", "ADDR", remote.server.address,
                           "Run on this server's players: unix:PATH, HOST:PORT or `default`"));
  server.push_back(flag::seconds("--server-timeout", remote.serverTimeoutSeconds,
                                 "How long to wait for a server that was lost (default 60)"));
  addGroup(flags, "On a server", server);
  addGroup(flags, "On a server", projectLimitFlags(remote.limits));
  addGroup(flags, "Without tests",
           {flag::toggle("--smoke", options->smoke,
                         "Compile every script and play every scene, in place of the tests"),
            flag::count("--smoke-frames", options->smokeFrames, 1, mostSmokeFrames,
                        "How long each scene plays (default 120)")});
  addOutputFlags(flags, options->output);
  addReportFlags(flags, options->reports);

  addGroup(flags, "As one shard", shardFlags(options->suite.settings, options->timings));

  CommandSpec command{"run", "Run the tests and write the artifact", flags, exitCodesHelp,
                      [options, flags](const Given& given) {
                        if (options->smoke) options->suite.settings.smokeFrames = options->smokeFrames;
                        options->suite.settings.coverage = !options->reports.coverage.empty();
                        provideForDeterminismCheck(options->suite.players, options->suite.settings);
                        std::string& address = options->remote.server.address;
                        if (address == defaultServer)
                          address = defaultServerAddress(options->output.artifact.stateDir);
                        requireConsistent(*options, flags, given);
                        startLogging(options->suite.logLevel);
                        return run(*options);
                      }};
  addProjectConfig(command, options->suite.project);
  return command;
}

}  // namespace testd

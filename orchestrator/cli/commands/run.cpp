#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/cli/commands/shard_input.h"
#include "orchestrator/cli/commands/suite_run.h"
#include "orchestrator/cli/config.h"
#include "orchestrator/project/test_paths.h"
#include "orchestrator/reports/stale_reports.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr int64_t maxSmokeFrames = 1'000'000;

Flags comparisonFlags(RunOptions& options) {
  const auto setTolerance = [&options](const std::string& value) {
    options.tolerance = parseNumber(value).value_or(-1);
    if (options.tolerance < 0) throw InputError("it takes a number that is not negative");
  };
  return {flag::choice("--compare-with", "ENGINE", options.compareWith, {orkigeEngine},
                       "Run headless and on this engine, and exit 1 if a verdict differs"),
          {"--tolerance", "X", "How far positions and numbers in the two traces may differ (default 0.01)",
           setTolerance}};
}

Flags runFlags(RunOptions& options) {
  Flags flags = suiteFlags(options.suite);
  flags.push_back(stockPlayerFlag(options.suite.players));
  addGroup(flags, "Verdict",
           {flag::toggle("--check-determinism", options.suite.settings.checkDeterminism,
                         "Run each play-mode test in two processes, and fail it if a frame differs")});
  addGroup(
      flags, "While editing",
      {flag::toggle("--update-snapshots", options.suite.settings.updateSnapshots,
                    "Write each file of tests/snapshots/ that is missing or differs, and do not fail for it"),
       flag::toggle("--failed", options.failed, "Run only the tests that failed and have not passed since"),
       flag::toggle("--watch", options.watch,
                    "Run again on each save, the last failures and changed test files first")});
  addGroup(flags, "Engine", comparisonFlags(options));
  addLaunchFlags(flags, options.launch);
  addGroup(flags, clusterGroup,
           {flag::seconds("--player-wait", options.playerWaitSeconds,
                          "How long to wait when no player fits (default 60)")},
           Flag::Needs::cluster);

  addServerFlags(flags, options.remote);
  addGroup(flags, "Without tests",
           {flag::toggle("--smoke", options.smoke,
                         "Compile every script and play every scene, in place of the tests"),
            flag::count("--smoke-frames", options.smokeFrames, 1, maxSmokeFrames,
                        "How long each scene plays (default 120)")});
  addOutputFlags(flags, options.output);
  addReportFlags(flags, options.reports);

  addGroup(flags, "As one shard", shardFlags(options.suite.settings, options.timings));
  return flags;
}

void requireEditLoopFits(const RunOptions& options, const Given& given) {
  const auto refuse = [&](bool on, const std::string& flag, const std::string& other, const char* why) {
    if (on && given.contains(other)) throw InputError(flag + " cannot be used with " + other, why);
  };
  for (const char* other : {"--test", "--test-filter"})
    refuse(options.failed, "--failed", other,
           "each chooses the tests; --exclude and --tag can narrow --failed");
  refuse(options.failed, "--failed", "--shard",
         "shards have to agree on the tests, and each has its own failures");
  refuse(options.watch, "--watch", "--shard", "a shard is one job's share of one run");
  const char* local = "it keeps players of its own warm on this machine; --failed works anywhere";
  refuse(options.watch, "--watch", "--server", local);
  refuse(options.watch && options.launch.onCluster(), "--watch", "--launcher", local);
}

void requireEngineFlagsFit(const RunOptions& options, const Given& given) {
  const bool compares = !options.compareWith.empty();
  if (given.contains("--tolerance") && !compares) throw InputError("--tolerance needs --compare-with");
  const std::string flag = compares ? "--compare-with" : engineFlagIn(given);
  const auto refuse = [&](bool on, const std::string& other, const char* why) {
    if (on && !flag.empty()) throw InputError(flag + " cannot be used with " + other, why);
  };
  refuse(given.contains("--server"), "--server",
         compares
             ? "--each engine=headless,orkige runs the suite on both kinds of a server's players"
             : "a server's players have the engine of their worker; choose with --require engine=orkige");
  refuse(options.launch.onCluster(), "--launcher " + options.launch.launcher,
         "start workers with `orkige-testd worker --engine orkige`, and use --server");
  if (!compares) return;
  refuse(given.contains("--engine"), "--engine", "it runs on both engines; keep only the --engine-* flags");
  for (const char* other : {"--watch", "--failed", "--shard", "--fail-fast"})
    refuse(given.contains(other), other, "it runs the same tests once on each engine, to their end");
  refuse(given.contains("--isolation") && options.suite.settings.isolation != Isolation::process,
         "--isolation reset", "a comparison gives each test a process of its own");
}

/// Rejects any flag that would have no effect, so that the user does not rely on it.
void requireConsistent(const RunOptions& options, const Flags& flags, const Given& given) {
  requireEditLoopFits(options, given);
  requireEngineFlagsFit(options, given);
  const bool remote = !options.remote.server.address.empty();
  if (given.contains("--smoke-frames") && !options.smoke) throw InputError("--smoke-frames requires --smoke");
  if (given.contains("--timings") && !given.contains("--shard")) throw InputError("--timings needs --shard");
  if (remote && given.contains("--shard"))
    throw InputError("--shard cannot be used with --server",
                     "a server spreads a run over its players by itself");
  requireServerFlagsFit(options, flags, given);
  requireLauncherFits(options.launch, options.suite.players, flags, given);
  checkSettings(options.suite.settings);
  requireStockCanRun(options.suite.players, options.suite.settings, given);
}

/// Derives the remaining options from the flags, and validates them. Throws InputError.
void complete(RunOptions& options, const Flags& flags, const Given& given) {
  if (options.smoke) options.suite.settings.smokeFrames = options.smokeFrames;
  options.suite.settings.coverage = !options.reports.coverage.empty();
  resolveTestPaths(given, options.suite.project, options.suite.settings);
  PlayerOptions& players = options.suite.players;
  const bool elsewhere = given.contains("--server") || options.launch.onCluster();
  overrideProjectsChoice(options.suite, given, elsewhere);
  options.choosesEngine = elsewhere || !engineFlagIn(given).empty();
  options.namesEngine = given.contains("--engine");
  if (!options.compareWith.empty()) {
    if (players.engine.isLove())
      throw InputError("--compare-with is only for Orkige's games", "leave it out");
    players.engine.name = options.compareWith;
    // The config may set it, and then the two runs would stop at different tests.
    options.suite.settings.failFast = 0;
  }
  provideForDeterminismCheck(players, options.suite.settings);
  std::string& address = options.remote.server.address;
  address = serverAddress(address, options.output.artifact.stateDir);
  requireConsistent(options, flags, given);
  settleEngine(players, options.suite.settings, given,
               options.compareWith.empty() ? "--engine" : "--compare-with");
}

/// A saved command line. It is applied again when the config changes, or with the settings of a failure.
struct CommandLine {
  std::string program;
  Given given;
  /// The name and value of each flag that the command line or the config set, in order.
  std::vector<std::pair<std::string, std::string>> values;
  bool choosesEngine = false;
};

/// Applies the project's config to `options`, except for the flags that are `given`. Returns the flags.
Flags configure(RunOptions& options, const Given& given) {
  CommandSpec command{.flags = runFlags(options)};
  addSuiteConfig(command);
  command.configure(command.flags, given);
  return std::move(command.flags);
}

/// Records what the command line adds to the project's config, to be stored with each failure.
void describeSetup(RunOptions& options, const CommandLine& line) {
  RunOptions plain;
  // These flags override their config keys, so the config has to be read again without them.
  Given given = line.given;
  for (const Setting& setting : settingsTable()) {
    if (setting.effect == SettingEffect::schedule) given.erase(setting.flag);
  }
  if (given != line.given) configure(plain, given);
  const RunSettings& configured = (given != line.given ? plain : options).suite.settings;
  const Selection& chosen = configured.selection;
  options.configured = {.tags = chosen.tags, .skipTags = chosen.skipTags, .excludes = chosen.excludes};
  options.choosesLabels = line.given.contains("--require") || line.given.contains("--each");

  options.setup.environment = settingsFromEnvironment().environment;
  for (const auto& [name, value] : line.values) {
    if (!line.given.contains(name)) continue;
    if (name == "--player" || name == "--stock-player") options.setup.playerFlag = name;
    const Setting* setting = findSetting(name);
    if (isRemembered(name, setting != nullptr && !isDefault(*setting, configured)))
      options.setup.flags[name].push_back(value);
  }
  if (options.suite.players.engine.isBridged()) options.setup.setEngine(options.suite.players.engine.name);
}

/// Applies the command line to the project's current config. If `failed` is set, the options also get its
/// environment, and any of its flags that the command line lacks.
RunOptions readAgain(const CommandLine& line, const RunSetup* failed) {
  RunOptions options{line.program};
  CommandLine whole = line;
  std::erase_if(whole.values, [&](const auto& each) { return !line.given.contains(each.first); });
  if (failed != nullptr) {
    options.suite.settings.environment = failed->environment;
    for (const auto& [name, values] : failed->flags) {
      // Remote players have labels of their own.
      const bool elsewhere =
          name == "--label" && (line.given.contains("--server") || line.given.contains("--launcher"));
      if (elsewhere || line.given.contains(name)) continue;
      whole.given[name] = values.back();
      for (const std::string& value : values) whole.values.emplace_back(name, value);
    }
  }
  const Flags flags = configure(options, whole.given);
  // A failure goes back to its own engine, unless the command line says where to run.
  if (failed != nullptr && failed->hasOwnPlayers() && !line.choosesEngine &&
      failed->engine() != options.suite.players.engine.name)
    whole.values.emplace_back("--engine", whole.given["--engine"] = failed->engine());
  for (const auto& [name, value] : whole.values) {
    for (const Flag& flag : flags) {
      if (flag.name() == name) flag.apply(value);
    }
  }
  complete(options, flags, whole.given);
  describeSetup(options, whole);
  if (failed != nullptr) options.setup = *failed;
  options.withSetup = [&line](const RunSetup& setup) { return readAgain(line, &setup); };
  return options;
}

}  // namespace

CommandSpec runCommand(const std::string& program) {
  const auto options = std::make_shared<RunOptions>(RunOptions{program});
  const auto line = std::make_shared<CommandLine>(CommandLine{program});
  Flags flags = runFlags(*options);
  for (Flag& flag : flags) {
    flag.set = [set = std::move(flag.set), line, name = flag.name()](const std::string& value) {
      set(value);
      line->values.emplace_back(name, value);
    };
  }
  CommandSpec command{"run", "Run the tests and write the artifact", flags, exitCodesHelp,
                      [options, line, flags](const Given& given) {
                        complete(*options, flags, given);
                        line->given = given;
                        line->choosesEngine = options->choosesEngine;
                        describeSetup(*options, *line);
                        options->withSetup = [&](const RunSetup& setup) { return readAgain(*line, &setup); };
                        startLogging(options->suite.logLevel);
                        if (!options->compareWith.empty()) return compareEngines(*options);
                        if (!options->watch) return runSuite(*options);
                        return watchSuite(*options, [&] {
                          // Withdraw the old reports first, because a round is rejected if the config or the
                          // manifest has been broken since the last one.
                          withdrawReports(options->output.artifact.report, options->reports);
                          return readAgain(*line, nullptr);
                        });
                      }};
  addSuiteConfig(command);
  command.prepare = [](const std::vector<std::string>& words, const Given&) {
    withdrawReportsNamedIn(words, {"--report"});
  };
  return command;
}

}  // namespace testd

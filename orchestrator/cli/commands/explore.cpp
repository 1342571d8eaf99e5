#include <algorithm>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/cli/commands/explore_run.h"
#include "orchestrator/cli/config.h"
#include "orchestrator/project/test_paths.h"
#include "orchestrator/reports/stale_reports.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/results/check_rules.h"

namespace testd {
namespace {

Flag requiringText(Flag flag) {
  flag.set = [set = std::move(flag.set)](const std::string& value) {
    if (trim(value).empty()) throw InputError("it is empty");
    set(value);
  };
  return flag;
}

Flags searchFlags(ExploreOptions& options) {
  Exploring& search = options.suite.settings.exploring;
  return {requiringText(flag::texts("--scene", "PATH", search.scenes,
                                    "A scene to start in (default: the main scene and every level)")),
          requiringText(flag::text("--goal", "LUA", search.goal,
                                   "An expression to make true. It stops there, and exits 1 if it cannot")),
          requiringText(
              flag::texts("--state", "LUA", search.states, "An expression whose value tells states apart")),
          flag::seconds("--for", search.searchSeconds, "How long to search (default 30)"),
          flag::count("--frames", search.searchFrames, 1, INT64_MAX,
                      "Search for so many frames instead, which repeats exactly"),
          requiringText(flag::text("--out", "DIR", options.out,
                                   "Write a test here for each finding, and each goal that is reached")),
          flag::toggle("--random-play", search.randomPlay,
                       "Always play from the start, to see what the search gains")};
}

/// Of the settings of a run, a search takes those that choose the screen or set the game up.
Flags exploreFlags(ExploreOptions& options) {
  SuiteOptions& suite = options.suite;
  Flags settings = settingFlags(suite.settings);
  std::erase_if(settings, [](const Flag& flag) {
    return !isOneOf(flag.name(), {"--window", "--scale", "--safe-area", "--language", "--cvar", "--seed",
                                  "--timeout", "--memory-limit", "--physics", "--require", "--trace-value"});
  });
  std::ranges::find(settings, "--seed", &Flag::name)->help =
      "Seed for the search and for math.random (default 0)";
  settings.push_back(
      ignoreFlag(suite.settings.ignore, "Turn a kind of finding off, for the project or for a scene"));
  settings.push_back(flag::toggle("--strict", suite.exitPolicy.strict, "Exit 1 when there is a warning"));

  Flags flags{projectFlag(suite.project), logLevelFlag(suite.logLevel)};
  addGroup(flags, "Search", searchFlags(options));
  addGroup(flags, "Settings", settings);
  addGroup(flags, "Players", playerFlags(suite.players, 1), Flag::Needs::ownPlayers);
  addEngineFlags(flags, suite.players);
  // Findings are confirmed on this machine, wherever the search runs.
  for (Flag& flag : flags) {
    if (flag.name() == "--player" || flag.name().starts_with("--engine")) flag.needs = Flag::Needs::nothing;
  }
  addServerFlags(flags, options.remote);
  addOutputFlags(flags, options.output);
  addReportFlags(flags, options.reports);
  return flags;
}

void complete(ExploreOptions& options, const Flags& flags, const Given& given) {
  SuiteOptions& suite = options.suite;
  suite.settings.explore = true;
  if (given.contains("--for") && given.contains("--frames"))
    throw InputError("--for cannot be used with --frames", "each is a budget for the search; choose one");
  const ProjectPlace place = locateProject(given);
  suite.project = place.project;
  if (place.part.ends_with(".oscene")) {
    suite.settings.exploring.scenes.push_back(place.part);
  } else if (!place.part.empty()) {
    throw InputError("explore takes a project or a scene, and " + place.part + " is neither",
                     "try --project " + shellQuote(place.project));
  }
  std::string& address = options.remote.server.address;
  address = serverAddress(address, options.output.artifact.stateDir);
  overrideProjectsChoice(suite, given);
  requireServerFlagsFit(options, flags, given);
  checkSettings(suite.settings);
  settleEngine(suite.players, suite.settings, given);
}

}  // namespace

CommandSpec exploreCommand(const std::string& program) {
  const auto options = std::make_shared<ExploreOptions>(ExploreOptions{{program}});
  const Flags flags = exploreFlags(*options);
  CommandSpec command{"explore", "Play the game to find its bugs, and write a test for each", flags,
                      "It exits 1 if it finds an error, or does not reach a goal. Warnings alone exit 0, or "
                      "1 under --strict.",
                      [options, flags](const Given& given) {
                        complete(*options, flags, given);
                        startLogging(options->suite.logLevel);
                        return runExploration(*options);
                      }};
  addSuiteConfig(command);
  command.prepare = [](const std::vector<std::string>& words, const Given&) {
    withdrawReportsNamedIn(words, {"--report"});
  };
  return command;
}

}  // namespace testd

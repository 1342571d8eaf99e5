#include "orchestrator/cli/commands/check.h"

#include <algorithm>
#include <set>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/suite_run.h"
#include "orchestrator/cli/config.h"
#include "orchestrator/project/discovery.h"
#include "orchestrator/reports/stale_reports.h"
#include "proto/base/one_of.h"
#include "proto/results/check_rules.h"

namespace testd {
namespace {

constexpr uint32_t framesOfEachScene = 120;

/// Of the settings of a run, a check takes those that choose the screen or set the game up.
CommandSpec specFor(RunOptions& options) {
  SuiteOptions& suite = options.suite;
  suite.settings.check = true;
  suite.settings.smokeFrames = framesOfEachScene;
  suite.settings.trace = Tracing::off;
  options.addsToHistory = false;

  Flags settings = settingFlags(suite.settings);
  std::erase_if(settings, [](const Flag& flag) {
    return !isOneOf(flag.name(), {"--matrix", "--window", "--scale", "--safe-area", "--language", "--cvar",
                                  "--seed", "--timeout", "--memory-limit", "--physics", "--test"});
  });
  settings.push_back(
      ignoreFlag(suite.settings.ignore, "Turn a rule off, for the project or for a file or folder"));
  settings.push_back(flag::toggle("--strict", suite.exitPolicy.strict, "Exit 1 when there is a warning"));

  CommandSpec command{"check",
                      "Find what the game refers to and does not have, with no test",
                      {projectFlag(suite.project), logLevelFlag(suite.logLevel)},
                      "It exits 1 if it finds an error. Warnings alone exit 0, or 1 under --strict."};
  addGroup(command.flags, "Settings", settings);
  addGroup(command.flags, "Players", playerFlags(suite.players, 1));
  addOutputFlags(command.flags, options.output);
  addReportFlags(command.flags, options.reports);
  std::erase_if(command.flags, [](const Flag& flag) { return flag.name() == "--coverage"; });
  addSuiteConfig(command, /*projectRequired=*/false, /*anyEngine=*/true);
  return command;
}

struct Collector final : Reporter {
  void record(const Record& record) override {
    const auto* test = std::get_if<TestRecord>(&record);
    if (test != nullptr && test->verdict.isFailure()) messages.insert(test->verdict.message);
    if (const auto* warning = std::get_if<WarningRecord>(&record)) messages.insert(warning->message);
  }

  std::set<std::string> messages;
};

std::vector<std::string> checkQuietly(const Project& project) {
  RunOptions options;
  const CommandSpec command = specFor(options);
  command.configure(command.flags, {{"--project", project.location}});
  startLogging("off");
  Discovery found = discover(*project.content, options.suite.settings);
  Collector collector;
  RunLog log(nullptr, collector, {});
  const std::string name = newRunName();
  log.begin(project, found, options.suite.settings, std::time(nullptr), name);
  const auto makeJob = [&] {
    Job job;
    job.open = {0, project.location, options.suite.settings};
    job.files = std::move(found.files);
    return job;
  };
  runLocally(options.suite.players, name, makeJob, log);
  return {collector.messages.begin(), collector.messages.end()};
}

}  // namespace

std::vector<std::string> findingsOf(const Project& project) {
  try {
    return checkQuietly(project);
  } catch (const std::runtime_error& error) {
    return {std::string("the game was not checked: ") + error.what()};
  }
}

CommandSpec checkCommand(const std::string& program) {
  const auto options = std::make_shared<RunOptions>(RunOptions{program});
  CommandSpec command = specFor(*options);
  command.run = [options](const Given&) {
    checkSettings(options->suite.settings);
    startLogging(options->suite.logLevel);
    return runSuite(*options);
  };
  command.prepare = [](const std::vector<std::string>& words, const Given&) {
    withdrawReportsNamedIn(words, {"--report"});
  };
  return command;
}

}  // namespace testd

#include "orchestrator/cli/commands/compared_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/project/discovery.h"
#include "proto/project/project.h"

namespace testd {

ComparedRun::ComparedRun(RunOptions options, const EngineOptions& engine)
    : options_(std::move(options)), results_(engine.name, true) {
  options_.compareWith.clear();
  options_.namesEngine = true;
  options_.output.artifact.report.clear();
  options_.output.quiet = !options_.output.verbose;
  options_.reports = {.github = "never"};
  // The comparison applies the policy. One engine may well skip every test.
  options_.suite.exitPolicy = {.allowEmpty = engine.isBridged()};
  options_.suite.players.engine = engine;
  options_.setup.playerFlag.clear();
  if (!engine.isBridged()) return;
  options_.setup.setEngine(engine.name);
  options_.suite.settings.isolation = Isolation::process;
  options_.setup.flags["--isolation"] = {"process"};
  // With both runs in the history, each test that differs would seem flaky.
  options_.addsToHistory = false;
}

std::optional<CancelReason> ComparedRun::execute() {
  const int exitCode = runSuite(options_, [&](const PlayerOptions& players, const std::string& name,
                                              const std::function<Job()>& makeJob, RunLog& log) {
    log.addReporter(*this);
    return runLocally(players, name, makeJob, log);
  });
  if (ranToItsEnd(exitCode) && results_.cutShort.empty()) return std::nullopt;
  return CancelReason{ranToItsEnd(exitCode) ? exitNoVerdict : exitCode,
                      fmt::format("nothing was compared, since the run on {} has no verdict", results_.name)};
}

std::optional<CancelReason> ComparedRun::trace(const std::vector<const TestRecord*>& tests,
                                               const Project& project) {
  std::set<std::string> keys;
  for (const TestRecord* test : tests) {
    if (traceOf(*test) == nullptr) keys.insert(testKey(test->file, test->declaredName()));
  }
  if (keys.empty()) return std::nullopt;
  RunSettings settings = options_.suite.settings;
  settings.selection = {.exact = {keys.begin(), keys.end()}};
  settings.trace = Tracing::all;
  settings.retries = 0;
  Discovery found = discover(*project.content, settings);
  PlayerOptions players = options_.suite.players;
  players.count = std::min(playerCount(players), keys.size());
  provideForDeterminismCheck(players, settings);

  RunLog log(nullptr, again_, {});
  const std::string name = newRunName();
  log.begin(project, found, settings, std::time(nullptr), name);
  const auto makeJob = [&] { return Job{{0, project.location, settings}, std::move(found.files)}; };
  const int exitCode = runLocally(players, name, makeJob, log);
  if (exitCode < exitSignalBase) return std::nullopt;
  return CancelReason::bySignal(exitCode - exitSignalBase);
}

void ComparedRun::record(const Record& record) {
  results_.record(record);
  first_.record(record);
  const auto warn = [&](const WarningRecord& warning) {
    warnings_.push_back(warning);
    warnedKeys_.insert(testKey(warning.file, warning.name));
  };
  if (const auto* warning = std::get_if<WarningRecord>(&record)) warn(*warning);
  if (const auto* test = std::get_if<TestRecord>(&record)) {
    for (const std::string& message : test->verdict.warnings) warn({test->file, test->name, message});
  }
}

bool ComparedRun::warnedOf(const TestRecord& test) const {
  return warnedKeys_.contains(testKey(test.file, test.name));
}

const Recording::Take* ComparedRun::traceOf(const TestRecord& test) const {
  for (const Recording* recording : {&first_, &again_}) {
    const auto found = recording->takes().find(testKey(test.file, test.name));
    if (found != recording->takes().end() && found->second.trace) return &found->second;
  }
  return nullptr;
}

}  // namespace testd

#include "orchestrator/cli/commands/confirmation.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/cli/commands/local_players.h"
#include "orchestrator/project/discovery.h"
#include "orchestrator/reports/console/failure.h"

namespace testd {

/// What one run of a finding's test gave.
struct Confirmation::Outcome final : Reporter {
  void record(const Record& record) override {
    if (const auto* result = std::get_if<TestRecord>(&record)) {
      if (result->file.empty() || !result->replaced) test = *result;
    }
    if (const auto* traced = std::get_if<TraceRecord>(&record)) trace = traced->trace;
  }

  /// On another engine the words of a message may differ, so there only the verdict counts.
  [[nodiscard]] bool shows(const FindingRecord& finding, bool exactly) const {
    const Verdict& verdict = test.verdict;
    const auto isExpected = [&](const std::string& text) {
      return !exactly || text.find(finding.expected) != std::string::npos;
    };
    if (finding.isGoal()) return verdict.status == Status::pass;
    if (finding.kind == "warning") return std::ranges::any_of(verdict.warnings, isExpected);
    if (finding.kind == "hang" || finding.kind == "crash") return verdict.needsFreshState();
    return verdict.isFailure() && !test.file.empty() && isExpected(verdict.message);
  }

  [[nodiscard]] std::string summary() const {
    const Verdict& verdict = test.verdict;
    if (verdict.status == Status::pass) return "passed";
    return (verdict.status == Status::skip ? "was skipped: " : "ended with: ") +
           verdict.message.substr(0, verdict.message.find('\n'));
  }

  TestRecord test{.verdict = Verdict::error(Cause::incomplete, "it was not run")};
  std::shared_ptr<const Trace> trace;
};

Confirmation::Outcome Confirmation::run(const FindingRecord& finding, const EngineOptions& engine) {
  Outcome outcome;
  if (interruption_) return outcome;
  RunSettings settings = settingsForReplay(suite_.settings);
  settings.exploring = {};
  settings.isolation = Isolation::process;
  // The trace of a leak would have tens of thousands of frames, and show nothing.
  settings.trace = finding.isGoal()           ? Tracing::all
                   : finding.kind == "growth" ? Tracing::off
                                              : Tracing::failed;
  PlayerOptions players = suite_.players;
  players.count = 1;
  players.engine = engine;
  if (engine.isLove()) settings.needs["engine"] = loveEngine;

  Job job{
      {.project = project_.location, .settings = settings, .addedFiles = {{finding.path, finding.source}}},
      {finding.path}};
  RunLog log(nullptr, outcome, {.allowEmpty = true});
  const std::string runName = newRunName();
  log.begin(project_, {job.files}, settings, std::time(nullptr), runName);
  const int exitCode = runLocally(
      players, runName, [&] { return std::move(job); }, log);
  if (!ranToItsEnd(exitCode)) interruption_ = CancelReason{exitCode, outcome.test.verdict.message};
  return outcome;
}

std::vector<Record> Confirmation::confirm(FindingRecord finding) {
  const EngineOptions& engine = suite_.players.engine;
  Outcome outcome = run(finding, engine.isLove() ? engine : EngineOptions());
  finding.isConfirmed = outcome.shows(finding, true);
  std::vector<Record> records;
  const auto warn = [&](std::string message) {
    records.emplace_back(WarningRecord{finding.file, finding.name, std::move(message)});
  };
  const std::string doubt =
      "in a new process its test " + outcome.summary() +
      (outcome.test.verdict.cause == Cause::script ? "" : "; `run --check-determinism` may show why");

  TestRecord& test = outcome.test;
  test.file = finding.file;
  test.name = finding.name;
  Verdict& verdict = test.verdict;
  if (finding.isGoal() && !finding.isConfirmed) {
    verdict.status = Status::fail;
    verdict.message = "the search reached the goal, but " + doubt;
  } else if (finding.isGoal()) {
    verdict.output = testOf(finding) + "\n" + verdict.output;
    if (finding.message == goalHoldsAtOnce) verdict.warnings.push_back(finding.message);
  } else if (finding.isError && finding.isConfirmed) {
    // These messages are about a line of the test, which says less than what the search saw.
    if (verdict.message.starts_with(finding.path) && finding.kind != "hang")
      verdict.message = finding.message;
    verdict.message += "\n" + testOf(finding);
    verdict.warnings.clear();
  } else {
    warn(finding.message + (finding.isConfirmed ? "" : ". The search saw this, but " + doubt));
  }
  if (records.empty()) {
    records.emplace_back(test);
    if (outcome.trace) records.emplace_back(TraceRecord{test.file, test.name, 1, outcome.trace});
  }

  if (engine.name == orkigeEngine && finding.isConfirmed && finding.kind != "warning" &&
      finding.kind != "refused") {
    if (const Outcome real = run(finding, engine); !real.shows(finding, false))
      warn(fmt::format("on --engine {} its test {}", engine.name, real.summary()));
  }
  records.emplace_back(std::move(finding));
  return records;
}

}  // namespace testd

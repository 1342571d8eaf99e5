#include "orchestrator/reports/conclusion.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/error.h"

namespace testd {
namespace {

constexpr size_t namedLiveTests = 20;

std::string resultsOf(const SummaryRecord& counts) {
  return fmt::format("{} passed, {} failed, {}, {} skipped", counts.passed, counts.failed,
                     counted(counts.errors, "error"), counts.skipped);
}

}  // namespace

bool endsRun(const TestRecord& test) { return test.file.empty() && test.verdict.status == Status::error; }

double plausibleMs(double ms) {
  constexpr double longestMs = 1e12;
  return ms > 0 ? std::min(ms, longestMs) : 0;
}

void Concluder::record(const Record& record) {
  tally_.count(record);
  if (const auto* meta = std::get_if<MetaRecord>(&record)) {
    meta_ = *meta;
  } else if (const auto* start = std::get_if<StartRecord>(&record)) {
    live_[start->player] = testKey(start->file, start->name);
  } else if (const auto* warning = std::get_if<WarningRecord>(&record)) {
    warn(warning->file, warning->name, warning->message);
  } else if (const auto* summary = std::get_if<SummaryRecord>(&record)) {
    summary_ = *summary;
  } else if (const auto* test = std::get_if<TestRecord>(&record)) {
    live_.erase(test->player);
    for (const std::string& message : test->verdict.warnings) warn(test->file, test->name, message);
    if (test->replaced || !endsRun(*test)) return;
    cutShort_.append((cuts_++ > 0 ? "\n" : "") + test->verdict.message);
  }
}

void Concluder::warn(const std::string& file, const std::string& name, const std::string& message) {
  warnings_.append(printable(name.empty() ? message : testKey(file, name) + ": " + message) + "\n");
}

RunProblem Concluder::died() const {
  std::string detail = "there is no summary: the run died, or is still going";
  size_t named = 0;
  for (const auto& [player, key] : live_) {
    if (++named <= namedLiveTests) detail += "\nit was running " + key;
  }
  return {"the run did not finish", detail};
}

std::optional<RunProblem> Concluder::unexplainedExit(const Conclusion& run) const {
  const SummaryRecord& counts = run.counts;
  const int code = counts.exitCode;
  if (code == exitFailed && counts.failed + counts.errors > 0) return std::nullopt;
  if (code == exitFailed && (counts.flaky > 0 || !run.warnings.empty())) {
    std::vector<std::string> reasons;
    if (counts.flaky > 0)
      reasons.push_back(counted(counts.flaky, "test") + " passed only on a retry (--fail-on-flaky)");
    if (!run.warnings.empty()) reasons.emplace_back("there was a warning (--strict)");
    return RunProblem{"the run failed although no test did", join(reasons, ", or ")};
  }
  // The stock player, whose runs have no name, exits 0 when no test ran. Ours needs --allow-empty for that.
  if (counts.total() == 0 && (code == exitNoTests || (code == exitPassed && meta_.run.empty()))) {
    return RunProblem{"no test ran",
                      fmt::format("no test ran: {}, {} skipped, {} filtered out",
                                  counted(counts.files, "test file"), counts.skipped, counts.filtered)};
  }
  if (code != exitPassed)
    return RunProblem{"the run failed", fmt::format("the run ended with exit code {}", code)};
  if (counts.notRun > 0)
    return RunProblem{"the run was cut short", counted(counts.notRun, "test") + " did not run"};
  return std::nullopt;
}

Conclusion Concluder::conclude() {
  const SummaryRecord found = tally_.summary({}, std::nullopt);
  Conclusion run{.meta = meta_,
                 .counts = summary_.value_or(SummaryRecord()),
                 .warnings = warnings_.take(),
                 .unfinished = !summary_ || cuts_ > 0};
  run.counts.passed = found.passed;
  run.counts.failed = found.failed;
  run.counts.errors = found.errors - cuts_;
  run.counts.skipped = found.skipped;
  run.counts.flaky = found.flaky;
  run.counts.xfailed = found.xfailed;
  run.counts.quarantined = found.quarantined;

  if (!summary_) run.problems.push_back(died());
  if (cuts_ > 0) {
    std::string detail = cutShort_.take();
    if (run.counts.notRun > 0) detail += "\n" + counted(run.counts.notRun, "test") + " did not run";
    run.problems.push_back({"the run was cut short", std::move(detail)});
  }
  if (summary_ && resultsOf(*summary_) != resultsOf(found)) {
    run.problems.push_back(
        {"the summary does not match the records",
         fmt::format("the summary says {}; the records say {}", resultsOf(*summary_), resultsOf(found))});
  }
  if (run.problems.empty()) {
    if (auto problem = unexplainedExit(run)) run.problems.push_back(std::move(*problem));
  }
  return run;
}

}  // namespace testd

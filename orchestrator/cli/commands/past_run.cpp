#include "orchestrator/cli/commands/past_run.h"

#include <fmt/core.h>

#include <map>

#include "orchestrator/reports/console/failure.h"
#include "proto/base/text.h"

namespace testd {

void PastRun::record(const Record& record) {
  constexpr size_t shownMessageBytes = 4000;
  if (const auto* found = std::get_if<SummaryRecord>(&record)) summary = *found;
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr || test->replaced) return;
  tally.count(record);
  const Verdict& verdict = test->verdict;
  if (test->file.empty()) {
    cutShort += indented(clip(verdict.message, shownMessageBytes), "    ");
  } else if (everyTest || verdict.isFailure() || verdict.failedAsExpected()) {
    const std::string shown = clip(verdict.message, shownMessageBytes);
    tests.push_back({.file = test->file,
                     .name = test->name,
                     .verdict = {.status = verdict.status, .message = shown, .xfail = verdict.xfail},
                     .scene = test->scene,
                     .flaky = test->flaky,
                     .kind = test->kind,
                     .variant = test->variant,
                     .quarantine = test->quarantine});
    tests.back().verdict.ms = verdict.ms;
    tests.back().verdict.frames = verdict.frames;
  }
}

std::string PastRun::totals() const {
  const SummaryRecord counts = tally.summary({}, std::nullopt);
  std::string out =
      fmt::format("{}: {} passed, {} failed", name, counts.passed - counts.xfailed, counts.failed);
  if (counts.errors > 0) out += ", " + counted(counts.errors, "error");
  if (counts.xfailed > 0) out += ", " + counted(counts.xfailed, "expected failure");
  if (counts.quarantined > 0) out += fmt::format(", {} failed in quarantine", counts.quarantined);
  if (counts.skipped > 0) out += fmt::format(", {} skipped", counts.skipped);
  if (!summary) return out + "; no summary: the run died or is still going, so it did not pass\n" + cutShort;

  if (summary->filtered > 0) out += fmt::format(", {} filtered out", summary->filtered);
  if (summary->notRun > 0) out += fmt::format(", {} not run", summary->notRun);
  out += fmt::format("; exit code {}", summary->exitCode);
  if (!summary->engine.empty()) out += " on " + printable(summary->engine);
  out += '\n';
  if (counts.total() + counts.quarantined == 0) out += "  no test ran\n";
  if (summary->passed != counts.passed || summary->failed != counts.failed ||
      summary->errors != counts.errors) {
    out += fmt::format("  its summary does not match its records: it says {} passed, {} failed, {}\n",
                       summary->passed, summary->failed, counted(summary->errors, "error"));
  }
  if (!cutShort.empty()) out += "  the run was cut short:\n" + cutShort;
  return out;
}

std::vector<ResultPair> pairResults(const PastRun& first, const PastRun& second) {
  std::map<std::pair<std::string_view, std::string_view>, ResultPair> byKey;
  for (const TestRecord& test : first.tests) byKey[{test.file, test.name}].first = &test;
  for (const TestRecord& test : second.tests) byKey[{test.file, test.name}].second = &test;
  std::vector<ResultPair> pairs;
  pairs.reserve(byKey.size());
  for (const auto& entry : byKey) pairs.push_back(entry.second);
  return pairs;
}

std::string describeResult(const TestRecord* test, const std::string& where) {
  if (test == nullptr) return fmt::format("absent {}\n", where);
  const Verdict& verdict = test->verdict;
  return fmt::format("{} {}\n{}", nameOf(verdict.status), where,
                     verdict.message.empty() ? "" : indented(verdict.message, "  "));
}

}  // namespace testd

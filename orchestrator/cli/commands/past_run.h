#pragma once

#include <string>
#include <vector>

#include "orchestrator/run/reporter.h"
#include "orchestrator/run/tally.h"

namespace testd {

/// Collects the verdicts of one run, for `report` and --compare-with.
struct PastRun final : Reporter {
  /// Keeps the failures, expected or not, or all results if `all`. `shownAs` must be safe to print.
  PastRun(std::string shownAs, bool all) : name(std::move(shownAs)), everyTest(all) {}

  void record(const Record& record) override;

  /// Formats the totals as counted from the records, followed by any reason to distrust them.
  [[nodiscard]] std::string totals() const;

  std::string name;
  bool everyTest;
  /// Each has a shortened message, and no output.
  std::vector<TestRecord> tests;
  Tally tally;
  std::optional<SummaryRecord> summary;
  /// Why the run was cut short, ready to print. Empty if it was not.
  std::string cutShort;
};

/// One test's results in two runs. Either may be null, but not both.
struct ResultPair {
  const TestRecord* first = nullptr;
  const TestRecord* second = nullptr;

  [[nodiscard]] const TestRecord& either() const { return first != nullptr ? *first : *second; }
  [[nodiscard]] bool agrees() const {
    return first != nullptr && second != nullptr && first->verdict.status == second->verdict.status;
  }
};

/// Returns the tests of both runs, sorted by file and name. They point into the runs.
std::vector<ResultPair> pairResults(const PastRun& first, const PastRun& second);

/// Formats a status or "absent", then `where`, such as "in a.jsonl", and then the message, indented.
std::string describeResult(const TestRecord* test, const std::string& where);

}  // namespace testd

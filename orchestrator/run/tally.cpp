#include "orchestrator/run/tally.h"

#include "proto/base/error.h"
#include "proto/results/declaration.h"

namespace testd {

void Tally::count(const Record& record) {
  if (const auto* meta = std::get_if<MetaRecord>(&record)) counts_.files = meta->files;
  if (const auto* warning = std::get_if<WarningRecord>(&record))
    warnings_ += quarantined_.empty() || testKey(warning->file, warning->name) != quarantined_ ? 1 : 0;
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr) return;
  quarantined_ = test->quarantine ? testKey(test->file, test->name) : "";
  if (!test->quarantine) warnings_ += test->verdict.warnings.size();
  if (test->replaced) return;
  if (test->quarantine && test->flaky) ++flakyInQuarantine_;
  if (test->failsInQuarantine()) {
    ++counts_.quarantined;
    return;
  }
  switch (test->verdict.status) {
    case Status::pass:
      ++counts_.passed;
      counts_.flaky += test->flaky ? 1 : 0;
      counts_.xfailed += test->verdict.failedAsExpected() ? 1 : 0;
      break;
    case Status::fail:
      ++counts_.failed;
      break;
    case Status::error:
      ++counts_.errors;
      break;
    case Status::skip:
      ++counts_.skipped;
      break;
  }
}

void Tally::count(const std::vector<Declaration>& tests) {
  for (const Declaration& test : tests) counts_.filtered += test.selected ? 0 : 1;
}

SummaryRecord Tally::summary(const ExitPolicy& policy, const std::optional<CancelReason>& cut) const {
  SummaryRecord summary = counts_;
  if (cut) {
    summary.exitCode = cut->exitCode;
  } else if (counts_.failed + counts_.errors > 0 || (policy.strict && warnings_ > 0) ||
             (policy.failOnFlaky && counts_.flaky > flakyInQuarantine_)) {
    summary.exitCode = exitFailed;
  } else if (counts_.total() + counts_.quarantined == 0 && !policy.allowEmpty) {
    summary.exitCode = exitNoTests;
  }
  return summary;
}

}  // namespace testd

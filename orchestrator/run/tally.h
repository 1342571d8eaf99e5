#pragma once

#include <optional>
#include <vector>

#include "orchestrator/schedule/run_event.h"
#include "orkige/test/v1/service.plain.h"

namespace testd {

/// Counts a run's records, and from them decides its exit code.
class Tally {
 public:
  void count(const Record& record);
  void count(const std::vector<Declaration>& tests);
  void countFiltered(size_t tests) { counts_.filtered += tests; }

  /// Sets the counts and the exit code.
  [[nodiscard]] SummaryRecord summary(const ExitPolicy& policy, const std::optional<CancelReason>& cut) const;

 private:
  SummaryRecord counts_;
  size_t warnings_ = 0;
  size_t flakyInQuarantine_ = 0;
  /// The key of the last result, if its test is in quarantine. In an artifact, its warnings follow it.
  std::string quarantined_;
};

}  // namespace testd

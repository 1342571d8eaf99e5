#pragma once

#include <optional>
#include <vector>

#include "proto/results/news.h"

namespace testd {

struct ExitPolicy {
  /// A run of no tests passes.
  bool allowEmpty = false;
  /// A warning fails the run.
  bool strict = false;
  /// A test that passed only on a retry fails the run.
  bool failOnFlaky = false;
};

/// Counts a run's records, and from them decides its exit code.
class Tally {
 public:
  void count(const Record& record);
  void count(const std::vector<Declaration>& tests);
  void countFiltered(size_t tests) { counts_.filtered += tests; }

  /// Sets the counts and the exit code.
  [[nodiscard]] SummaryRecord summary(const ExitPolicy& policy, const std::optional<CutShort>& cut) const;

 private:
  SummaryRecord counts_;
  size_t warnings_ = 0;
};

}  // namespace testd

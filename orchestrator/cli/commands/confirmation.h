#pragma once

#include "orchestrator/cli/commands/options.h"
#include "proto/project/project.h"

namespace testd {

/// Runs the tests that a search has written, each in a new player, just as `run` would. A finding counts only
/// if its test does there what the search saw.
class Confirmation {
 public:
  /// Both arguments must outlive it.
  Confirmation(const SuiteOptions& suite, const Project& project) : suite_(suite), project_(project) {}

  /// Returns the records that report the finding.
  std::vector<Record> confirm(FindingRecord finding);

  /// After a signal, or if no player starts, no more tests are run.
  [[nodiscard]] const std::optional<CancelReason>& interruption() const { return interruption_; }

 private:
  struct Outcome;
  Outcome run(const FindingRecord& finding, const EngineOptions& engine);

  const SuiteOptions& suite_;
  const Project& project_;
  std::optional<CancelReason> interruption_;
};

}  // namespace testd

#pragma once

#include <set>

#include "orchestrator/cli/commands/past_run.h"
#include "orchestrator/cli/commands/suite_run.h"
#include "orchestrator/run/replay/recording.h"

namespace testd {

/// One of the two runs of --compare-with.
class ComparedRun final : public Reporter {
 public:
  /// `options` are those of the comparison, and `engine` is either its engine or the headless one.
  ComparedRun(RunOptions options, const EngineOptions& engine);

  /// Runs the suite, with an artifact of its own. Returns why it has no verdict, if so.
  std::optional<CancelReason> execute();
  /// Plays those of `tests` that have no trace once more, for a trace. Returns the signal that stopped it.
  std::optional<CancelReason> trace(const std::vector<const TestRecord*>& tests, const Project& project);

  void record(const Record& record) override;

  [[nodiscard]] const PastRun& results() const { return results_; }
  [[nodiscard]] const std::vector<WarningRecord>& warnings() const { return warnings_; }
  [[nodiscard]] bool warnedOf(const TestRecord& test) const;
  /// Returns a try of the test that has a trace, or null.
  [[nodiscard]] const Recording::Take* traceOf(const TestRecord& test) const;

 private:
  RunOptions options_;
  PastRun results_;
  std::vector<WarningRecord> warnings_;
  std::set<std::string> warnedKeys_;
  Recording first_;
  Recording again_;
};

}  // namespace testd

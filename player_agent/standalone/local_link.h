#pragma once

#include <atomic>
#include <mutex>

#include "proto/plan/plan.h"
#include "proto/run/run_log.h"
#include "proto/wire/link.h"

namespace testd {

/// Stands in for the orchestrator inside one process: it hands the agent one run's work in order, and
/// writes the results to a RunLog, which it finishes.
class LocalLink final : public Link {
 public:
  /// `log` has begun. `self` names the player and the engine in the records.
  LocalLink(Job job, RunLog& log, const Hello& self);

  std::optional<Work> take() override;
  void send(LeaseEvent event) override;
  [[nodiscard]] bool congested() const override { return false; }
  [[nodiscard]] bool writing() const override { return writing_; }
  void wait(bool /*forLease*/) override {}
  [[nodiscard]] std::optional<int> ended() const override;
  int abandon() override;

  /// Ends the run now, if it has not ended, and returns its exit code.
  int cutShort(CutShort why);

  /// Why the run ended early, if it did.
  std::optional<CutShort> cut();

  /// Keeps a terminal's line of progress moving.
  void refresh();

 private:
  class Turn;

  /// Passes on the plan's news, and finishes the log if the plan is over.
  void tell(bool flush);

  const std::shared_ptr<const OpenRun> run_;
  const std::string name_;
  const std::string kind_;
  const StringMap labels_;
  std::atomic<int> exitCode_ = -1;
  std::atomic<bool> writing_ = false;

  std::mutex mutex_;
  RunLog& log_;
  Plan plan_;
  std::unique_ptr<Unit> current_;
  LeaseId lastLease_ = 0;
};

}  // namespace testd

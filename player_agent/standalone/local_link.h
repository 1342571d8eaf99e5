#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <unordered_set>

#include "proto/results/run_log.h"
#include "proto/wire/link.h"

namespace testd {

/// Stands in for the orchestrator inside one process: it hands the agent one run's work in order, and
/// writes the results to a RunLog, which it finishes.
class LocalLink final : public Link {
 public:
  /// `log` has begun. `self` names the player and the engine in the records.
  LocalLink(OpenRun run, std::vector<std::string> files, RunLog& log, Hello self);

  std::optional<Work> take() override;
  void send(LeaseEvent event) override;
  [[nodiscard]] bool congested() const override { return false; }
  void wait(bool /*forLease*/) override {}
  [[nodiscard]] std::optional<int> ended() const override;
  int abandon() override;

  /// Ends the run now, if it has not ended, and returns its exit code.
  int cutShort(CutShort why);

  /// Keeps a terminal's line of progress moving.
  void refresh();

 private:
  void hear(Declared& declared);
  void hear(Started& started);
  void hear(Finished& finished);
  void hear(Warned& warned) {
    log_.add(WarningRecord{warned.name.empty() ? "" : current_.file, warned.name, warned.message});
  }
  void hear(Refused& refused);
  void hear(Done& /*done*/) { flush(); }
  void hear(Returned& /*returned*/) {}
  void flush();
  void finish(std::optional<CutShort> cut);

  const std::shared_ptr<const OpenRun> run_;
  const std::vector<std::string> files_;
  const Hello self_;
  std::atomic<int> exitCode_ = -1;

  std::mutex mutex_;
  RunLog& log_;
  uint32_t nextFile_ = 0;
  std::map<PlayOrder, Lease> playTests_;
  Lease current_;
  std::string scene_;
  /// The current lease's tests that have no result yet, and those that have.
  std::unordered_set<std::string> awaited_;
  std::unordered_set<std::string> recorded_;
};

}  // namespace testd

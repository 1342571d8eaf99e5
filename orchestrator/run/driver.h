#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/schedule/scheduler.h"

namespace testd {

/// Drives runs from their submission to their end. `run`, `serve` and the standalone player all use it, and
/// differ only in how they reach their players: Core does so over gRPC, and InProcessLink by plain calls.
///
/// It passes events to the scheduler, carries out the resulting actions, and cancels a run that is out of
/// time or has no suitable player. It has no thread and reads no clock. Use it from one thread at a time.
class RunDriver {
 public:
  struct Options {
    /// Sends commands to a player. It must not call the driver.
    std::function<void(PlayerId, std::vector<Command>)> send;
    /// The first lease gets the id after this one.
    LeaseId lastLease = 0;
    /// How long a run waits when it has no suitable player.
    double playerWaitSeconds = 0;
    /// The hint of the error for a run that has no suitable player.
    std::string unfitHint;
    /// If set, it is called with the notice of a run that has begun to wait for a player.
    std::function<void(const std::string& run, const std::string& notice)> waiting;
  };

  /// What the owner knows about players that have not joined.
  struct Prospects {
    /// A player is starting, and may turn out to be suitable.
    bool anyStarting = false;
    /// Why the owner cannot keep any player of its own alive.
    std::optional<CancelReason> startupFailure;
    /// Why no player will ever join.
    std::optional<CancelReason> abandoned;
  };

  /// Receives a run's events in order. The call with an `ending` is the last. It must not call the driver.
  using Sink = std::function<void(Notify)>;

  explicit RunDriver(Options options) : options_(std::move(options)), scheduler_(options_.lastLease) {}

  /// `secondsSpent` is how much of its time limit the run used before it was resumed.
  void submit(const std::string& name, Job job, Sink sink, double secondsSpent = 0);
  /// Does nothing if the run is over.
  void cancel(const std::string& name, CancelReason why) { handle(Cancel{idOf(name), std::move(why)}); }
  void handle(Event event);
  /// Advances the clock, and cancels the runs that are out of time or cannot get a player.
  void tick(std::chrono::milliseconds elapsed, const Prospects& prospects);

  /// Explains why a run cannot continue with the players that have joined. It is empty if the run can.
  [[nodiscard]] std::string obstacle(const std::string& name) const {
    return scheduler_.obstacle(idOf(name));
  }
  [[nodiscard]] const std::string& nameOf(RunId run) const { return runs_.at(run).name; }
  [[nodiscard]] const Scheduler& scheduler() const { return scheduler_; }

 private:
  using Seconds = std::chrono::duration<double>;

  struct Run {
    std::string name;
    Sink sink;
    Seconds limit;
    Seconds age;
    bool explores = false;
    /// How long the run has had no suitable player.
    Seconds blocked{};
  };

  [[nodiscard]] RunId idOf(const std::string& name) const;
  /// Returns a reason if the run has to be cancelled.
  std::optional<CancelReason> check(RunId id, Run& run, Seconds elapsed, const Prospects& prospects);

  const Options options_;
  Scheduler scheduler_;
  std::map<RunId, Run> runs_;
  RunId lastRun_ = 0;
};

}  // namespace testd

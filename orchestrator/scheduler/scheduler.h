#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "orchestrator/scheduler/events.h"
#include "orchestrator/scheduler/run_queue.h"

namespace testd {

/// Decides who runs what. A pure state machine: an event in, actions out, with no I/O and no clock, so
/// the same events always give the same actions. Use it from one thread.
///
/// Nothing is split up front. Each player holds a small window of leases, enough to stay busy while its
/// results and new leases travel; when one runs dry, unstarted leases are recalled from the fullest.
class Scheduler {
 public:
  Actions handle(Event event);

 private:
  struct Run {
    OpenRun open;
    RunQueue queue;
    /// The kind of its first player, which all the others must share.
    std::string engine;
    std::set<PlayerId> openedBy;
    /// Those about the project, which each player repeats.
    std::set<std::string> warnings;
    size_t leased = 0;
    size_t filesLeft = 0;
    size_t testsDeclared = 0;
  };

  struct Holding {
    LeaseId id = 0;
    /// Null once its run is over: the lease then only takes up room until the player ends it.
    std::unique_ptr<Unit> unit;
    bool recalled = false;
  };

  /// Players in order of a count, then of id.
  using Ranking = std::set<std::pair<size_t, PlayerId>>;

  /// Players of one kind with the same labels: what one can run, all can.
  using PoolKey = std::pair<std::string, StringMap>;

  struct Player {
    PlayerId id = 0;
    std::string name;
    PoolKey pool;
    double roundTripMs = 0;
    /// A moving average; unknown until its first lease ends.
    std::optional<double> unitMs;
    /// In the order in which it takes them.
    std::deque<Holding> leases;

    [[nodiscard]] size_t window() const;
    [[nodiscard]] size_t recallable() const;
  };

  /// Takes a player out of the rankings while it changes.
  class Reranking;

  void on(Submit& submit);
  void on(const Cancel& cancel);
  void on(Joined& joined);
  void on(Heard& heard);
  void on(const Lost& lost);
  void on(const Hold& hold) { held_ = hold.held; }

  void hear(Player& player, LeaseEvent& event);
  void release(std::unique_ptr<Unit> unit, bool finished, const std::string& player);
  void endRun(RunId id, std::optional<CutShort> cut);
  void endSettledRuns();

  void dispatch();
  bool assignTo(Player& player);
  void recallFor(const Player& idle);
  void rank(const Player& player, bool present);

  std::map<RunId, Run> runs_;
  std::unordered_map<PlayerId, Player> players_;
  /// Those with room in their window, by the leases that they hold.
  std::map<PoolKey, Ranking> hungry_;
  /// Those with leases to recall, by how many.
  Ranking loaded_;
  /// Runs to end once the event at hand has been dealt with.
  std::map<RunId, CutShort> doomed_;
  LeaseId lastLease_ = 0;
  bool held_ = false;
  Actions out_;
};

}  // namespace testd

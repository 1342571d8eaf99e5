#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>

#include "orchestrator/scheduler/events.h"

namespace testd {

/// Decides who runs what. A pure state machine: an event in, actions out, with no I/O and no clock, so
/// the same events always give the same actions. Use it from one thread.
///
/// Nothing is split up front. Each player holds a small window of leases, enough to stay busy while its
/// results and new leases travel; when one runs dry, unstarted leases are recalled from the fullest. Of
/// several runs, the one that has had the least of the players' time goes first.
class Scheduler {
 public:
  /// Lease ids count up from after `lastLease`.
  explicit Scheduler(LeaseId lastLease = 0) : lastLease_(lastLease) {}

  Actions handle(Event event);

  /// Why a run cannot go on with the players that there are; empty if it can.
  [[nodiscard]] std::string obstacle(RunId run) const;

  /// How many leases a player holds, and the first of them.
  [[nodiscard]] std::pair<size_t, const Lease*> workOf(PlayerId player) const;

 private:
  struct Run {
    explicit Run(Job job) : plan(std::move(job)) {}

    Plan plan;
    std::set<PlayerId> openedBy;
    /// Players that cannot take part through a fault of their own, such as a full disk; and the last one's
    /// reason.
    std::set<PlayerId> barred;
    std::string barredBecause;
    /// The players' time that it has had, counted from where the others stood when it came.
    double servedMs = 0;
    /// And what its leases are likely to add.
    double heldMs = 0;
  };

  struct Holding {
    LeaseId id = 0;
    /// Null once its run is over: the lease then only takes up room until the player ends it.
    std::unique_ptr<Unit> unit;
    double expectedMs = 0;
    bool recalled = false;
  };

  /// Players in order of a count, then of id.
  using Ranking = std::set<std::pair<size_t, PlayerId>>;

  /// Players of one kind with the same labels: what one can run, all can.
  struct Pool {
    std::string kind;
    StringMap labels;
    size_t players = 0;
    std::multiset<std::string> names;
    /// Those with room in their window, by the leases that they hold.
    Ranking hungry;
  };

  struct Player {
    PlayerId id = 0;
    std::string name;
    Pool* pool = nullptr;
    double roundTripMs = 0;
    /// In the order in which it takes them, as a rule.
    std::deque<Holding> leases;
    /// The lease that it was last heard working on.
    LeaseId live = 0;
    /// Some run has barred it, so what it cannot take, others of its pool may.
    bool suspect = false;

    [[nodiscard]] Taker taker() const { return {pool->kind, pool->labels, name}; }
    [[nodiscard]] bool hasRoom() const;
    [[nodiscard]] size_t recallable() const;
  };

  /// Takes a player out of the rankings while it changes.
  class Reranking;

  void on(Job& job);
  void on(Cancel& cancel);
  void on(Joined& joined);
  void on(const Measured& measured);
  void on(Heard& heard);
  void on(const Lost& lost);
  void on(const Hold& hold) { held_ = hold.held; }

  Run& runOf(const Unit& unit) { return runs_.at(unit.lease().run); }
  void hear(Player& player, LeaseEvent& event);
  void release(Holding held, bool finished, const std::string& player);
  void bar(Player& player, Run& run, const StringMap& needs, const std::string& reason);
  /// How many players could take such work of this run, and how many are barred from it.
  [[nodiscard]] std::pair<size_t, size_t> fitting(const Run& run, const RunQueue::Want& want) const;
  void tell();
  void withdraw(Run& run);

  void dispatch();
  [[nodiscard]] std::string kindFor(const StringMap& needs, const std::set<std::string>& inUse) const;
  bool assignTo(Player& player);
  void recallFor(const Player& idle);
  void makeRoomFor(const Run& newcomer);
  bool recall(Player& player, size_t most, const std::function<bool(const Unit&)>& wanted);
  void rank(const Player& player, bool present);

  std::map<RunId, Run> runs_;
  std::unordered_map<PlayerId, Player> players_;
  std::map<std::pair<std::string, StringMap>, Pool> pools_;
  /// Those with leases to recall, by how many.
  Ranking loaded_;
  /// What the run that was last given a lease had been served. No run is owed the time before that.
  double servedMs_ = 0;
  LeaseId lastLease_;
  bool held_ = false;
  Actions out_;
};

}  // namespace testd

#pragma once

#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <unordered_map>
#include <vector>

#include "orchestrator/schedule/events.h"

namespace testd {

/// Decides which player runs which unit. It is a pure state machine with no I/O and no clock, so the same
/// events always give the same actions. Use it from one thread.
///
/// Work is not divided in advance. Each player holds a small window of leases, enough to stay busy while
/// results and new leases are in transit. When a player runs out, unstarted leases are recalled from the
/// player with the most. Among several runs, the one that has used the least player time goes first.
class Scheduler {
 public:
  /// Lease ids count up from after `lastLease`.
  explicit Scheduler(LeaseId lastLease = 0) : lastLease_(lastLease) {}

  Actions handle(Event event);

  /// Explains why a run cannot continue with the current players. It is empty if the run can.
  [[nodiscard]] std::string obstacle(RunId run) const;

  /// How many leases a player holds, and the first of them.
  [[nodiscard]] std::pair<size_t, const Lease*> workOf(PlayerId player) const;

 private:
  struct Run {
    explicit Run(Job job) : plan(std::move(job)) {}

    Plan plan;
    std::set<PlayerId> openedBy;
    /// The players that cannot take part in this run because of a local problem, such as a full disk, and the
    /// reason that the last of them gave.
    std::set<PlayerId> excluded;
    std::string exclusionReason;
    /// The player time that the run has used. A new run starts level with the others, and not at zero.
    double servedMs = 0;
    /// The expected time of the leases that players now hold for this run.
    double heldMs = 0;
  };

  struct HeldLease {
    LeaseId id = 0;
    /// This is null once the run is over. The lease then only takes up room until the player ends it.
    std::unique_ptr<Unit> unit;
    double expectedMs = 0;
    bool recalled = false;

    [[nodiscard]] bool recallable() const { return unit && !recalled; }
    [[nodiscard]] bool isOf(RunId run) const { return unit && unit->lease().run == run; }
  };

  /// A player's leases, sorted by id, which is usually the order in which it runs them. The window keeps
  /// running totals, so that the cost of an event does not grow with the number of leases.
  class Window {
   public:
    [[nodiscard]] const std::deque<HeldLease>& leases() const { return leases_; }
    [[nodiscard]] size_t size() const { return leases_.size(); }
    [[nodiscard]] const HeldLease* find(LeaseId id) const;
    [[nodiscard]] bool hasRoom(double roundTripMs) const;
    /// Counts the leases that can be recalled. The first does not count, because it has probably begun.
    [[nodiscard]] size_t recallable() const;

    void add(HeldLease held);
    void markRecalled(LeaseId id);
    /// Takes the unit out of a lease, but leaves the lease in the window.
    HeldLease vacate(LeaseId id);
    HeldLease remove(LeaseId id);

   private:
    [[nodiscard]] size_t placeOf(LeaseId id) const;

    std::deque<HeldLease> leases_;
    double expectedMs_ = 0;
    size_t recallable_ = 0;
  };

  /// Players in order of a count, then of id.
  using Ranking = std::set<std::pair<size_t, PlayerId>>;

  /// Players of one kind with the same labels and physics. They can all run the same work.
  struct Pool {
    std::string kind;
    StringMap labels;
    bool lacksJolt = false;
    size_t players = 0;
    std::multiset<std::string> names;
    /// The players with room in their window, ranked by the number of leases that they hold.
    Ranking withCapacity;
  };

  struct Player {
    PlayerId id = 0;
    std::string name;
    Pool* pool = nullptr;
    double roundTripMs = 0;
    bool inProcess = false;
    Window window;
    /// The lease of the player's latest event, or 0 if that lease has ended.
    LeaseId live = 0;
    /// A run has excluded this player, so others in its pool may be able to take work that it cannot.
    bool suspect = false;
    /// The counts under which the player is listed in its pool's `withCapacity` and in `loaded_`, if it is.
    std::optional<size_t> capacityRank;
    std::optional<size_t> load;

    [[nodiscard]] PlayerTraits traits() const { return {pool->kind, pool->labels, name, pool->lacksJolt}; }
  };

  void on(Job& job);
  void on(Cancel& cancel);
  void on(const Elapsed& elapsed);
  void on(Joined& joined);
  void on(const Measured& measured);
  void on(EventsReceived& received);
  void on(const Lost& lost);
  void on(const Hold& hold) { held_ = hold.held; }

  Run& runOf(const Unit& unit) { return runs_.at(unit.lease().run); }
  void receive(Player& player, LeaseEvent& event);
  void release(HeldLease held, bool finished, const std::string& player);
  void exclude(Player& player, Run& run, const StringMap& needs, const std::string& reason);
  /// Returns how many players could take this work, and how many more fit but are excluded from the run.
  [[nodiscard]] std::pair<size_t, size_t> fitting(const Run& run, const RunQueue::Want& want) const;
  void notify();
  void withdraw(Run& run);

  void dispatch();
  /// Whether an exclusion or a determinism check may deny this player work that its pool can take.
  [[nodiscard]] bool differsFromItsPool(const Player& player) const;
  [[nodiscard]] std::string kindFor(const RunQueue& queue, const StringMap& needs,
                                    const std::set<std::string>& inUse) const;
  bool assignTo(Player& player);
  void recallForIdle();
  void recallFor(const Player& idle);
  void makeRoomFor(const Run& newcomer);
  bool recall(Player& player, size_t most, const std::function<bool(const Unit&)>& wanted);
  /// Call this after any change to a player's window or round trip. `loaded_` is only updated later, by
  /// `rankLoads`, since a lease that ends is usually replaced in the same event.
  void rerank(Player& player);
  void rankLoads();

  std::map<RunId, Run> runs_;
  std::unordered_map<PlayerId, Player> players_;
  std::map<std::tuple<std::string, StringMap, bool>, Pool> pools_;
  /// The players that have recallable leases, ranked by how many.
  Ranking loaded_;
  /// The players whose rank in `loaded_` may be out of date. It is empty between events.
  std::vector<Player*> changed_;
  /// The `servedMs` of the run that last got a lease. A run that is further behind is raised to this.
  double servedMs_ = 0;
  LeaseId lastLease_;
  bool held_ = false;
  Actions out_;
};

}  // namespace testd

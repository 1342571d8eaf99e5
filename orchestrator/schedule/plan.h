#pragma once

#include <array>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/schedule/run_queue.h"
#include "orchestrator/schedule/shard.h"
#include "orchestrator/schedule/unused_selectors.h"

namespace testd {

namespace explore {
class Explorer;
}

/// The description of a run that is submitted to the scheduler.
struct Job {
  OpenRun open;
  /// The files are in the order in which they should run.
  std::vector<std::string> files;
  /// The run only lists the tests that the files declare.
  bool declareOnly = false;
  Durations durations;
  /// The longest units run first, according to `durations`. With one player this gains nothing.
  bool longestFirst = false;
  ResumedRun earlier;
  /// This is used only if the settings make the run a shard.
  ShardInput shard;
  /// The files and the keys of play-mode tests that run before the rest, in valid UTF-8. A test cannot run
  /// until its file has been declared.
  std::set<std::string> urgent;
  /// The files that run before the rest with all of their tests, also in valid UTF-8.
  std::set<std::string> changed;
};

/// Tracks one run's work from its files to its last result: which units are left, and what their players
/// reported. It does not choose players, and has no I/O and no clock.
class Plan {
 public:
  explicit Plan(Job job);
  ~Plan();
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  [[nodiscard]] const OpenRun& open() const { return open_; }
  [[nodiscard]] const RunQueue& queue() const { return queue_; }
  /// Picks a kind of player for a queue's labels, given the kinds in use. It returns "" if none fits yet.
  using Chooser = std::function<std::string(const StringMap& needs, const std::set<std::string>& inUse)>;
  void chooseKinds(const Chooser& choose);

  /// Takes a unit that the queue's `peek` returned. The caller must give it back with `release` or `abandon`.
  std::unique_ptr<Unit> take(const Unit& unit);
  /// Handles any event except Done and Returned.
  void receive(Unit& unit, LeaseEvent& event, const std::string& player);
  /// Unless it is `finished`, the unit goes back into the queue.
  void release(std::unique_ptr<Unit> unit, bool finished, const std::string& player);
  /// Call this if the run ends while a player holds the unit.
  void abandon(std::unique_ptr<Unit> unit) { abandoned_ += unit->outstanding(); }

  /// Returns how many milliseconds a unit is likely to take, if there is any data.
  [[nodiscard]] std::optional<double> estimate(const Unit& unit) const;
  void measured(const Unit& unit, double ms);

  /// Tells a run that explores how old it is.
  void elapsed(double seconds);

  void warn(std::string message) { events_.add(WarningRecord{"", "", std::move(message)}); }
  /// Cancels the run. If it is called again, the first reason is kept.
  void cut(CancelReason why);

  /// Whether files are still to be declared. Their tests may belong ahead of those in the queue.
  [[nodiscard]] bool declaring() const { return filesLeft_ > 0; }
  [[nodiscard]] size_t leased() const { return leased_; }
  /// Whether any leased unit would suit players of this kind and these labels.
  [[nodiscard]] bool hasLeased(const PlayerTraits& player) const;
  [[nodiscard]] bool over() const { return cut_ || (leased_ == 0 && queue_.empty()); }

  std::vector<RunEvent> takeEvents();
  [[nodiscard]] RunEnd ending() const;

 private:
  /// If the unit finished before the run was resumed, returns its UnitFinished::whole. Otherwise it is null.
  [[nodiscard]] const bool* settledEarlier(const Unit& unit) const;
  void enqueue(std::unique_ptr<Unit> unit);
  [[nodiscard]] std::set<std::string> kinds() const;
  void checkFailures();
  /// Queues a unit that lists the lines of every script, so that coverage includes those that no test loads.
  void surveyScripts();
  /// Queues the leases that the explorer now wants, and passes its records on.
  void serveExplorer();
  void spawnFrom(Unit& file);
  /// After the last file, warns of the selectors that matched no test.
  void checkSelectors(const Unit& file);
  /// Queues this shard's share of `unassigned_`, and drops the rest.
  void assignToShards();

  const OpenRun open_;
  const bool declareOnly_;
  const Durations durations_;
  const bool longestFirst_;
  const Durations timings_;
  const std::set<std::string> urgent_;
  const std::set<std::string> changed_;
  const bool anySettled_;
  RunEventQueue events_;
  std::deque<SuitePass> passes_;
  RunQueue queue_;
  /// The project-wide warnings seen so far. Every player repeats them, but each is recorded once.
  std::set<std::string> warnings_;
  /// Moving averages of the durations of frameless units and of play-mode tests.
  std::array<std::optional<double>, 2> usualMs_;
  /// In a shard, all units wait here until every file is declared.
  std::vector<std::unique_ptr<Unit>> unassigned_;
  std::optional<WholeSuite> whole_;
  KeyDigest selected_;
  /// This is reset if the run will miss some file's declarations, since it then cannot tell what is unused.
  std::optional<UnusedSelectors> selectors_;
  /// If the run explores, this decides its units in place of the files.
  std::unique_ptr<explore::Explorer> explorer_;
  std::optional<CancelReason> cut_;
  size_t leased_ = 0;
  std::map<StringMap, size_t> leasedByNeeds_;
  size_t filesLeft_ = 0;
  size_t testsDeclared_ = 0;
  size_t abandoned_ = 0;
};

}  // namespace testd

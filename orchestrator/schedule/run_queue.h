#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <tuple>

#include "orchestrator/schedule/unit.h"

namespace testd {

inline constexpr const char* noPlayerHasJolt = "no player that fits has Jolt";

/// The properties of a player that decide which work it can take.
struct PlayerTraits {
  const std::string& kind;
  const StringMap& labels;
  const std::string& name;
  bool lacksJolt = false;
};

/// The units of one run that no player holds, in a queue for each set of labels that they need.
///
/// Engines differ, so each queue uses one kind of player. No verdict then depends on which player was free.
class RunQueue {
 public:
  explicit RunQueue(PhysicsEngine physics = PhysicsEngine::bullet) : physics_(physics) {}

  /// Whether the run's physics rules out players that have or lack Jolt.
  [[nodiscard]] bool rulesOut(bool lacksJolt) const { return lacksJolt && physics_ == PhysicsEngine::jolt; }

  /// A unit that is pushed again returns to its old position.
  void push(std::unique_ptr<Unit> unit);

  /// Calls `choose` for each queue that has no kind of player yet. It may return "" to decide later.
  void chooseKinds(const std::function<std::string(const StringMap& needs)>& choose);
  [[nodiscard]] std::set<std::string> kinds() const;

  /// Returns the first unit that this player can run, or null. Files come before play-mode tests.
  [[nodiscard]] const Unit* peek(const PlayerTraits& player) const;

  /// Removes a unit that `peek` returned.
  std::unique_ptr<Unit> take(const Unit& unit);

  [[nodiscard]] bool admits(const Unit& unit, const PlayerTraits& player) const;
  /// Whether players of this kind and these labels can take work that requires `needs`.
  [[nodiscard]] bool suits(const StringMap& needs, const PlayerTraits& player) const;

  struct Want {
    StringMap needs;
    /// This is empty until a kind has been chosen.
    std::string kind;
    /// The name of a player that must not take the work.
    std::string avoids;
  };
  /// What each queue is waiting for.
  [[nodiscard]] std::vector<Want> wants() const;

  [[nodiscard]] bool empty() const { return queues_.empty(); }
  [[nodiscard]] size_t size() const;
  [[nodiscard]] size_t outstanding() const;

 private:
  struct RunsEarlier {
    bool operator()(const Unit* a, const Unit* b) const;
  };
  using Queue = std::map<const Unit*, std::unique_ptr<Unit>, RunsEarlier>;

  /// The key is the labels that the units need and the player that they avoid. No queue is empty.
  std::map<std::tuple<StringMap, std::string>, Queue, std::less<>> queues_;
  std::map<StringMap, std::string> kinds_;
  PhysicsEngine physics_;
};

/// Explains why no player can take a run's work, given the labels of each connected player.
std::string explainUnfit(const std::vector<RunQueue::Want>& wants, const std::vector<StringMap>& players);

}  // namespace testd

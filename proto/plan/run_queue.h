#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>

#include "proto/plan/unit.h"

namespace testd {

/// The units of one run that no player holds, in a queue for each set of labels that they need.
///
/// Engines differ, so each queue keeps to one kind of player, and no verdict depends on who was free.
class RunQueue {
 public:
  /// A unit that comes back takes its old place.
  void push(std::unique_ptr<Unit> unit);

  /// Given what a queue needs and the kinds in use, names a kind of player for it; or none, for now.
  using Chooser = std::function<std::string(const StringMap& needs, const std::set<std::string>& inUse)>;
  void chooseKinds(const Chooser& choose);
  [[nodiscard]] const std::set<std::string>& kinds() const { return inUse_; }

  /// The first unit that such a player can run, or null. Files come before play-mode tests.
  [[nodiscard]] const Unit* peek(const std::string& kind, const StringMap& labels) const;

  /// Takes out a unit that `peek` gave.
  std::unique_ptr<Unit> take(const Unit& unit);

  /// Whether such a player may run a unit that needs `needs`.
  [[nodiscard]] bool admits(const StringMap& needs, const std::string& kind, const StringMap& labels) const;

  struct Want {
    StringMap needs;
    /// Empty while any would do.
    std::string kind;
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

  /// None is empty.
  std::map<StringMap, Queue> queues_;
  std::map<StringMap, std::string> kinds_;
  std::set<std::string> inUse_;
};

/// Says what a run is waiting for in vain, given the labels of each player there is.
std::string explainUnfit(const std::vector<RunQueue::Want>& wants, const std::vector<StringMap>& players);

}  // namespace testd

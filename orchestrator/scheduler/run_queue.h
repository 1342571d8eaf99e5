#pragma once

#include <map>
#include <memory>

#include "orchestrator/scheduler/unit.h"

namespace testd {

/// Whether a player with `labels` has all of `needs`.
bool satisfies(const StringMap& labels, const StringMap& needs);

/// The units of one run that no player holds, in a queue for each set of labels that they need.
class RunQueue {
 public:
  /// A unit that comes back takes its old place.
  void push(std::unique_ptr<Unit> unit);

  /// The first unit that a player with these labels can run, or null. Files come before play-mode tests.
  [[nodiscard]] const Unit* peek(const StringMap& labels) const;

  /// Takes out a unit that `peek` gave.
  std::unique_ptr<Unit> take(const Unit& unit);

  [[nodiscard]] bool empty() const { return queues_.empty(); }
  [[nodiscard]] size_t outstanding() const;

 private:
  struct RunsEarlier {
    bool operator()(const Unit* a, const Unit* b) const;
  };
  using Queue = std::map<const Unit*, std::unique_ptr<Unit>, RunsEarlier>;

  /// None is empty.
  std::map<StringMap, Queue> queues_;
};

}  // namespace testd

#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "proto/wire/messages.h"

namespace testd::explore {

/// What a player reported for one lease.
struct TrialResult {
  Verdict verdict;
  std::vector<Declaration> tests;
  std::vector<Note> notes;
};

/// The leases that the explorer is waiting for. Their results may arrive in any order, and are handled in the
/// order of their requests. So what the explorer does next never depends on the number or speed of its
/// players.
class Trials {
 public:
  using Id = uint64_t;
  using Handler = std::function<void(TrialResult)>;

  void request(Lease lease, Handler handler) {
    requested_.emplace_back(first_ + pending_.size(), std::move(lease));
    pending_.push_back({std::move(handler)});
  }
  std::vector<std::pair<Id, Lease>> takeRequests() { return std::exchange(requested_, {}); }

  void deliver(Id id, TrialResult result) { pending_.at(id - first_).result = std::move(result); }

  /// Calls the oldest request's handler if its result has arrived, and returns whether it had.
  bool handleNext() {
    if (pending_.empty()) return false;
    std::optional<TrialResult> result = std::exchange(pending_.front().result, std::nullopt);
    if (!result) return false;
    const Handler handler = std::move(pending_.front().handler);
    pending_.pop_front();
    ++first_;
    handler(std::move(*result));
    return true;
  }

  [[nodiscard]] size_t pending() const { return pending_.size(); }
  [[nodiscard]] uint64_t handled() const { return first_; }

 private:
  struct Pending {
    Handler handler;
    std::optional<TrialResult> result;
  };

  std::deque<Pending> pending_;
  Id first_ = 0;
  std::vector<std::pair<Id, Lease>> requested_;
};

}  // namespace testd::explore

#pragma once

#include <array>
#include <memory>
#include <unordered_map>

#include "orchestrator/explore/random.h"
#include "orchestrator/explore/route.h"
#include "proto/results/features.h"

namespace testd::explore {

/// For each feature that a search has seen, the quickest known way to a state that has it.
class StateArchive {
 public:
  /// The steps of one walk, which all of its states share.
  struct Path {
    const Origin* origin = nullptr;
    std::vector<Step> steps;
    /// See Walk::style. It is zero if the walk had no random input.
    uint32_t style = 0;
  };
  struct State {
    std::shared_ptr<const Path> path;
    Moment at;
  };

  /// Past this many features of one kind, a new one takes the place of one that has been visited often.
  static constexpr size_t capacity = 20'000;

  void add(uint64_t feature, const State& state, Random& random);

  /// Chooses a state to go on from, and prefers one with a feature that has seldom been seen or chosen.
  /// Returns null if there is none.
  const State* choose(Random& random);

  [[nodiscard]] size_t size() const { return places_.size(); }

 private:
  struct Entry {
    uint64_t feature = 0;
    State state;
    uint64_t visits = 0;
  };

  std::array<std::vector<Entry>, featureKinds> entries_;
  /// The index of each feature among those of its kind.
  std::unordered_map<uint64_t, size_t> places_;
  std::unordered_map<uint16_t, size_t> familySizes_;
};

}  // namespace testd::explore

#pragma once

#include <unordered_map>
#include <unordered_set>

#include "player_agent/engine/explore/infinities.h"
#include "player_agent/engine/explore/lost_bodies.h"

namespace testd::engine::explore {

/// What has changed in a world since the last look.
struct Observation {
  /// See proto/results/features.h. They are sorted.
  std::vector<uint64_t> features;
  /// The packed cells that the game's main objects have entered.
  std::vector<uint64_t> cells;
  Symptoms symptoms;
  /// The number of objects and values that were read.
  size_t cost = 0;
};

/// Turns the states of one world into features, and finds what is wrong with them. It does not change the
/// game, and sees the same in every process.
class Observer {
 public:
  /// `infinities` must outlive it.
  explicit Observer(const Infinities& infinities) : infinities_(infinities) {}

  /// `state` is the text of the user's own expressions. Under each new value of it, all places are new.
  Observation observe(World& world, std::string_view state);

 private:
  class Look;

  struct Mover {
    uint64_t name = 0;
    uint64_t firstCell = 0;
    uint64_t cell = 0;
    /// Its last features.
    uint64_t place = 0;
    uint64_t region = 0;
    bool hasMoved = false;
    /// It has a script or a parent with one, so it may be what the player controls.
    bool isMain = false;
  };
  struct Variable {
    uint64_t first = 0;
    uint64_t last = 0;
  };

  const Infinities& infinities_;
  LostBodies lostBodies_;
  /// By the serial of the object.
  std::unordered_map<uint64_t, Mover> movers_;
  /// By the hash of the path.
  std::unordered_map<uint64_t, Variable> variables_;
  std::unordered_set<uint64_t> combinations_;
  std::unordered_set<std::string> reported_;
  uint64_t context_ = 0;
  /// A hash of the discrete values at the last look.
  uint64_t flags_ = 0;
  bool isFirstLook_ = true;
};

}  // namespace testd::engine::explore

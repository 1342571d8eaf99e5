#pragma once

#include <set>
#include <string>
#include <vector>

#include "player_agent/engine/math.h"
#include "proto/results/trace.h"

namespace testd::engine {

class GameObject;
struct Layers;

/// The layer of an object's body. For a name that the project lacks, it also says which layer is used
/// instead.
std::string layerText(const GameObject& object, const Layers& layers);

/// Finds the bodies that pass through each other because of their layers. It goes by their bounding boxes.
class OverlapFinder {
 public:
  /// Adds a body of this frame.
  void add(const GameObject& object, const ObjectState& state, size_t layer);
  /// Ends the frame. Returns a sentence for each pair that did not overlap in the frame before.
  std::vector<std::string> finish(const Layers& layers);

 private:
  struct Box {
    const GameObject* object;
    size_t layer;
    bool isDynamic;
    bool isFixed;
    bool isSensor;
    Vec3 centre;
    Vec3 reach;
  };

  std::vector<Box> boxes_;
  /// The serials of the pairs that overlap.
  std::set<std::pair<uint64_t, uint64_t>> pairs_;
};

}  // namespace testd::engine

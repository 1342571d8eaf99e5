#pragma once

#include <map>

#include "orchestrator/explore/walker.h"

namespace testd::explore {

/// Adds up where the walks have been in each scene.
class LevelMaps {
 public:
  /// Adds each scene whose objects it now has to `mapped`.
  void add(const Walked& walked, std::set<std::string>& mapped);

  /// The objects with a body that no visit has come near, or none if nothing has moved.
  [[nodiscard]] std::vector<std::string> unreachedIn(const std::string& scene) const;
  [[nodiscard]] std::vector<MapRecord> records() const;

 private:
  struct Level {
    NameMap<ObjectState> objects;
    /// By packed cell.
    std::map<uint64_t, uint64_t> visits;
  };

  NameMap<Level> levels_;
};

}  // namespace testd::explore

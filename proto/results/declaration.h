#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "proto/base/string_map.h"

namespace testd {

/// One test, as its file's declaration pass gave it.
struct Declaration {
  /// Unique in its file.
  std::string name;
  /// Empty for a frameless test.
  std::string scene;
  bool selected = true;
  uint32_t line = 0;
  int32_t priority = 0;
  std::vector<std::string> tags;
  /// Why Orkige's own player cannot run it. Filled only when listing.
  std::vector<std::string> unportable;
  /// Labels that its player must have.
  StringMap needs;
  /// Its options say that it will not run.
  bool skipped = false;

  [[nodiscard]] bool plays() const { return !scene.empty(); }
  bool operator==(const Declaration&) const = default;
};

/// The same for two passes that declare the same names, in any order.
uint64_t namesDigest(const std::vector<Declaration>& tests);

/// "<file>::<name>": what a filter is matched against and the console shows. For a file that did not
/// load, whose name is empty, just the file.
std::string testKey(std::string_view file, std::string_view name);

/// Which tests a run takes.
struct Selection {
  std::vector<std::string> filters;
  std::vector<std::string> tags;
  std::vector<std::string> skipTags;
  std::vector<std::string> excludes;
  /// Whole keys, or whole files. Each takes its tests as a filter does.
  std::vector<std::string> exact;

  [[nodiscard]] bool selects(std::string_view file, const Declaration& test) const;
  /// Not selected, but one of its group is by its exact name, which must not change that one's verdict.
  [[nodiscard]] bool accompanies(std::string_view file, const Declaration& test) const;
  /// The names that `exact` asks of this file.
  [[nodiscard]] std::vector<std::string> namesIn(std::string_view file) const;
  bool operator==(const Selection&) const = default;
};

/// A unit's place in a run: those that the user is waiting for first, then by priority, then longest first,
/// then grouped by scene, then as declared.
struct PlayOrder {
  int32_t priority = 0;
  std::string scene;
  /// Its file's place in the run, and its own in the file.
  uint32_t file = 0;
  uint32_t test = 0;
  uint32_t variant = 0;
  /// One that nobody has timed may be the longest of all.
  double expectedMs = std::numeric_limits<double>::infinity();
  bool urgent = false;

  bool operator<(const PlayOrder& other) const;
};

}  // namespace testd

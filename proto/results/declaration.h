#pragma once

#include <cstdint>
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

  [[nodiscard]] bool selects(std::string_view file, const Declaration& test) const;
  bool operator==(const Selection&) const = default;
};

/// A play-mode test's place in a run: by priority, then grouped by scene, then as declared.
struct PlayOrder {
  int32_t priority = 0;
  std::string scene;
  /// Its file's place in the run, and its own in the file.
  uint32_t file = 0;
  uint32_t test = 0;

  bool operator<(const PlayOrder& other) const;
};

}  // namespace testd

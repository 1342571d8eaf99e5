#pragma once

#include <array>
#include <string>
#include <vector>

#include "proto/results/trace.h"

/// The records that only `explore` writes.
namespace testd {

/// The message of a goal that says nothing about the game.
inline constexpr const char* goalHoldsAtOnce = "The goal is true before the game is played.";

/// A bug, or a goal that was reached, and the test that shows it.
struct FindingRecord {
  /// These two name the result or the warning that reports it.
  std::string file;
  std::string name;
  std::string kind;
  /// What the search saw.
  std::string message;
  /// It is certainly a bug. A goal and a warning are not.
  bool isError = false;
  /// A part of the message with which the test fails, or warns.
  std::string expected;
  /// The test runs as this file of the project, which need not exist.
  std::string path;
  std::string source;
  /// The file that --out wrote, or "".
  std::string savedTo;
  /// Whether the test did the same in a new process.
  bool isConfirmed = false;
  bool operator==(const FindingRecord&) const = default;

  [[nodiscard]] bool isGoal() const { return kind == "goal"; }

  void describe(auto& json) {
    json.key("file", file).key("name", name).key("kind", kind).key("message", message).key("error", isError);
    json.optionalKey("expected", expected)
        .key("path", path)
        .key("source", source)
        .optionalKey("savedTo", savedTo)
        .key("confirmed", isConfirmed);
  }
};

/// Where the game's main objects have been in one scene.
struct MapRecord {
  std::string scene;
  /// The scene's objects, as they were when the search first saw it.
  NameMap<ObjectState> objects;
  float cellSize = 0;
  /// The middle of each cube that was visited, and the number of visits.
  std::vector<std::array<float, 4>> visits;
  /// The objects with a body that no visit came near.
  std::vector<std::string> unreached;
  bool operator==(const MapRecord&) const = default;

  void describe(auto& json) {
    json.key("scene", scene).key("objects", objects).key("unreached", unreached);
    json.key("cellSize", cellSize).key("visits", visits);
  }
};

/// The totals of a search.
struct SearchRecord {
  uint64_t frames = 0;
  /// Those of the frames that only returned to a state.
  uint64_t replayed = 0;
  uint64_t walks = 0;
  uint64_t states = 0;
  /// With this value of --frames, and the same seed, a search does exactly the same.
  uint64_t budget = 0;
  bool operator==(const SearchRecord&) const = default;

  void describe(auto& json) {
    json.key("frames", frames)
        .key("replayed", replayed)
        .key("walks", walks)
        .key("states", states)
        .key("budget", budget);
  }
};

}  // namespace testd

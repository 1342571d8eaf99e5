#pragma once

#include "orchestrator/explore/walker.h"

namespace testd::explore {

/// A symptom, and the shortest route to it.
struct Case {
  const Origin* origin = nullptr;
  Route route;
  Symptom symptom;
  /// How long the route takes to play.
  uint32_t frames = 0;
  /// How often a route with a loop repeats it.
  uint32_t rounds = 0;
  bool hasGoalRaised = false;
  /// The limit under which it was seen. A hang has yet to be told from a heavy frame while `isUntimed` is
  /// set.
  uint64_t lineLimit = 0;
  bool isUntimed = false;
  /// The walk asked for its goal, which may be what hangs.
  bool soughtGoal = false;
  /// A sentence for the test's comment.
  std::string remark;
};

/// The frames that a walk goes on for after its route, in case what is wanted now comes a little later.
inline constexpr uint32_t spareFrames = 60;
/// The engine takes a body for lost after this long.
inline constexpr uint32_t lostBodyFrames = 600;

/// The file and the name under which the search for a goal is reported.
std::pair<std::string, std::string> goalIdOf(const Origin& origin, const RunSettings& settings);

/// Describes a case, and writes its test.
FindingRecord findingOf(const Case& found, const Walker& walker);

}  // namespace testd::explore

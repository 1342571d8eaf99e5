#pragma once

#include <cstdint>
#include <string>

namespace testd {

inline constexpr const char* loveEngine = "love";

/// What scheduling and exploring have to know about an engine. The defaults are for Orkige's games.
struct EngineTraits {
  /// Whether its players refuse a run that has not asked for this engine.
  bool isOnlyOnRequest = false;
  /// The engine that plays the walks of `explore`.
  const char* explorer = "headless";
  /// Whether a walk can afford to count the lines that run, and all that the game holds.
  bool countsCheaply = true;
  /// Starting the game takes as long as this many frames, so a walk is made that much longer.
  uint32_t startFrames = 0;
};

/// Takes the value of the label `engine`.
inline EngineTraits traitsOf(const std::string& engine) {
  if (engine != loveEngine) return {};
  return {.isOnlyOnRequest = true, .explorer = loveEngine, .countsCheaply = false, .startFrames = 240};
}

}  // namespace testd

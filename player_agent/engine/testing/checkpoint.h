#pragma once

#include <string>
#include <vector>

#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// A world's settings at one moment, and a serial number that identifies everything created after it.
class Checkpoint {
 public:
  explicit Checkpoint(World& world);

  /// Removes the newer objects and components, the test's newer tasks, timers, tweens and subscriptions, and
  /// newly queued events and scene switches. Returns a message for each leftover and each missing older
  /// object.
  std::vector<std::string> removeNewer(World& world) const;

  /// Restores the settings, and returns the names of those that had changed.
  std::vector<std::string> restoreSettings(World& world) const;

  /// Like restoreSettings, but only for what a test's options can set: save data, cvars and the level.
  std::vector<std::string> restorePreset(World& world) const;

 private:
  uint64_t mark_;
  std::shared_ptr<const ObjectStore::Changes> changes_;
  Vec3 gravity_;
  bool paused_;
  double timeScale_;
  float tilt_;
  float tiltCalibration_;
  bool inputEnabled_;
  std::string gameState_;
  int level_;
  Cvars cvars_;
  NameMap<Saved> saved_;
  StringMap screen_;
  Outcomes outcomes_;
  std::vector<std::string> owned_;
};

}  // namespace testd::engine

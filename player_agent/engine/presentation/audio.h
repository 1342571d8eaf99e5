#pragma once

#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// Clamps a volume to the range 0 to 1. NaN becomes 0.
inline float volumeOf(double value) { return value > 0 ? static_cast<float>(std::min(value, 1.0)) : 0; }

/// The volumes behind the `sound` table. Their initial values come from the manifest's `audio.*` settings.
class Mixer final : public System {
 public:
  explicit Mixer(World& world);

  [[nodiscard]] float groupVolume(std::string_view group) const;
  void setGroupVolume(std::string_view group, double volume);

  float master = 1;

 private:
  NameMap<float> groups_;
};

/// Streamed tracks by id. They run on unscaled time, and continue across scene switches.
class Music final : public System {
 public:
  using System::System;

  /// Returns whether it is playing, which one with no file never is. If the id is already in use, that track
  /// is left unchanged.
  bool play(std::string_view id, std::string_view file, bool loops);
  /// Plays a looping track, and stops all others after `seconds`.
  bool crossFade(std::string_view id, std::string_view file, double seconds);
  /// Returns whether there was such a track.
  bool stop(std::string_view id) { return tracks_.erase(std::string(id)) > 0; }
  void stopAll() { tracks_.clear(); }

  [[nodiscard]] bool knows(std::string_view id) const { return tracks_.contains(id); }
  [[nodiscard]] bool isPlaying(std::string_view id) const;
  /// Returns the position in seconds, or 0 for an unknown track.
  [[nodiscard]] double position(std::string_view id) const;

  void present(double delta) override;

 private:
  struct Track {
    std::string file;
    bool found = true;
    bool loops = true;
    double played = 0;
    /// Seconds until a cross-fade has silenced it.
    std::optional<double> fadingFor;
  };

  /// Returns infinity if the length cannot be read from the file.
  [[nodiscard]] double lengthOf(const Track& track) const;

  NameMap<Track> tracks_;
};

}  // namespace testd::engine

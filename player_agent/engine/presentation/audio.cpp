#include "player_agent/engine/presentation/audio.h"

#include <cmath>
#include <limits>

#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/presentation/media.h"
#include "player_agent/engine/search.h"
#include "proto/base/text.h"

namespace testd::engine {

Mixer::Mixer(World& world) : System(world) {
  constexpr std::string_view groupPrefix = "audio.group.";
  for (const auto& [key, text] : world.game().manifest().settings) {
    const auto volume = parseNumber(text);
    if (!volume) continue;
    if (key == "audio.master") master = volumeOf(*volume);
    if (key.starts_with(groupPrefix)) setGroupVolume(key.substr(groupPrefix.size()), *volume);
  }
}

float Mixer::groupVolume(std::string_view group) const { return findOr(groups_, group, 1.0F); }

void Mixer::setGroupVolume(std::string_view group, double volume) {
  if (!groups_.contains(group)) checkRoom(groups_.size(), "sound groups");
  groups_[std::string(group)] = volumeOf(volume);
}

bool Music::play(std::string_view id, std::string_view file, bool loops) {
  if (!knows(id)) {
    checkRoom(tracks_.size(), "music tracks");
    tracks_.emplace(
        id, Track{.file = std::string(file), .found = world().system<Media>().exists(file), .loops = loops});
  }
  return isPlaying(id);
}

bool Music::crossFade(std::string_view id, std::string_view file, double seconds) {
  play(id, file, true);
  for (auto& [name, track] : tracks_) {
    track.fadingFor = name == id ? std::nullopt : std::optional(seconds > 0 ? seconds : 0);
  }
  present(0);
  return true;
}

double Music::lengthOf(const Track& track) const {
  return world().system<Media>().trackSeconds(track.file).value_or(std::numeric_limits<double>::infinity());
}

bool Music::isPlaying(std::string_view id) const {
  const Track* track = findIn(tracks_, id);
  return track != nullptr && track->found && (track->loops || track->played < lengthOf(*track));
}

double Music::position(std::string_view id) const {
  const Track* track = findIn(tracks_, id);
  if (track == nullptr || !track->found) return 0;
  return track->loops ? std::fmod(track->played, lengthOf(*track))
                      : std::min(track->played, lengthOf(*track));
}

void Music::present(double delta) {
  for (auto& [id, track] : tracks_) {
    track.played += delta;
    if (track.fadingFor) *track.fadingFor -= delta;
  }
  std::erase_if(tracks_, [](const auto& entry) { return entry.second.fadingFor.value_or(1) <= 0; });
}

}  // namespace testd::engine

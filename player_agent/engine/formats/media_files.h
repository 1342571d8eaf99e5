#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "player_agent/engine/math.h"

/// The few facts that scripts can observe of images, sounds and animations. Each function takes a file's
/// bytes, whatever they are, and gives nothing for what it cannot read.
namespace testd::engine {

/// Width and height in pixels, both above 0.
std::optional<Vec2> pngSize(std::string_view bytes);

/// The length of an Ogg Vorbis stream, above 0.
std::optional<double> oggSeconds(std::string_view bytes);

struct Clip {
  std::string name;
  float seconds = 0;
  bool loops = true;
  /// For a vector animation.
  float firstFrame = 0;
  float framesPerSecond = 0;
};

/// The animations of a .glb or a .gltf, in the file's order.
std::vector<Clip> meshClips(std::string_view bytes);

/// The clips of an .oanim. One that is valid has at least one.
std::vector<Clip> vectorClips(std::string_view text);

/// For each line of a text asset that starts with the word `key`, the words after it.
std::vector<std::vector<std::string_view>> linesWithKey(std::string_view text, std::string_view key);

}  // namespace testd::engine

#pragma once

#include <string>
#include <string_view>

#include "proto/base/string_map.h"

namespace testd {
struct Manifest;
}

namespace testd::engine {

/// Orkige has this cvar if its ads are simulated. It takes one outcome as "key=value".
inline constexpr std::string_view adsCvar = "ads.sim";

/// Whether the manifest asks for the simulated provider of `service`, which is "store" or "ads".
bool isSimulated(const Manifest& manifest, const std::string& service);

/// The answers that a test has chosen for the simulated store and ads, by Orkige's names for them.
struct Outcomes {
  /// Throws ScriptError for an unknown key or value, or if the project does not simulate that service.
  void choose(const Manifest& manifest, const std::string& key, const std::string& text);
  /// Chooses an outcome for the ads alone. Returns why Orkige would ignore it, or "".
  std::string takeCvar(std::string_view setting);

  StringMap store;
  StringMap ads;
};

}  // namespace testd::engine

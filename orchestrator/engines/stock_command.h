#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/results/settings.h"

namespace testd {

/// Returns the arguments that start the player: `command` itself if it names a program, or else its words,
/// split with shell quoting but no expansion. Relative paths are made absolute, since the player starts in
/// another folder. Throws Error, with a message that names `flag`.
std::vector<std::string> stockCommand(const std::string& command, const std::string& flag = "--stock-player");

/// PATH and LD_LIBRARY_PATH, where they are set, with their relative folders made absolute.
StringMap absoluteSearchPaths();

/// Returns a flag from `given` or `settings` that the engine does not support, and why; or two nulls.
std::pair<const char*, const char*> engineObjection(std::string_view engine, const RunSettings& settings,
                                                    const StringMap& given = {});

/// Returns the `engineObjection` of the stock player.
std::pair<const char*, const char*> stockObjection(const RunSettings& settings, const StringMap& given = {});

}  // namespace testd

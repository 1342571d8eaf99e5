#pragma once

#include <string>
#include <vector>

#include "proto/base/string_map.h"

namespace testd {

/// Returns the arguments that start an engine: `command` itself if it names a program, or else its words,
/// split with shell quoting but no expansion. Relative paths are made absolute, since the engine starts in
/// another folder. Throws Error, with a message that names `flag`.
std::vector<std::string> engineCommand(const std::string& command, const std::string& flag);

/// PATH and LD_LIBRARY_PATH, where they are set, with their relative folders made absolute.
StringMap absoluteSearchPaths();

std::string quotedCommand(const std::vector<std::string>& words);

}  // namespace testd

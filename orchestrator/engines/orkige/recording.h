#pragma once

#include <string_view>
#include <vector>

#include "proto/results/trace.h"

namespace testd::guest {

/// Adds the objects, contacts and events of a recording that Orkige's player made. Its first sample belongs
/// to the first of `frames`. Returns false if the player left out some objects or frames.
bool addOrkigeRecording(std::string_view jsonLines, std::vector<TraceFrame>& frames);

}  // namespace testd::guest

#pragma once

namespace testd {

/// Returns why this build cannot use Jolt on this processor, or null if it can.
const char* joltObstacle();

}  // namespace testd

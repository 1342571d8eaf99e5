#pragma once

namespace testd {

/// Returns why this program cannot use Jolt on this processor, or null if it can.
const char* joltObstacle();

}  // namespace testd

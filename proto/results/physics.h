#pragma once

namespace testd {

/// The file of the module that links Jolt.
inline constexpr const char* joltModule = "liborkige_jolt.so";

/// Returns why this program cannot use Jolt on this processor, or null if it can.
const char* joltObstacle();

}  // namespace testd

#pragma once

#include <cstdint>

namespace testd {

/// How much of something old is kept on disk, and for how long. What is in use stays regardless.
struct Bounds {
  uint64_t bytes = 0;
  double seconds = 0;
};

inline constexpr double secondsPerDay = 86'400;

}  // namespace testd

#pragma once

#include <vector>

#include "proto/results/verdict.h"

namespace testd {

/// Roughly the bytes that a screenshot takes in memory or on the wire.
inline size_t weigh(const Screenshot& shot) { return sizeof(shot) + shot.name.size() + shot.png.size(); }

inline size_t weigh(const std::vector<Screenshot>& shots) {
  size_t bytes = 0;
  for (const Screenshot& shot : shots) bytes += weigh(shot);
  return bytes;
}

inline size_t weigh(const Verdict& verdict) {
  return verdict.message.size() + verdict.output.size() + weigh(verdict.screenshots);
}

}  // namespace testd

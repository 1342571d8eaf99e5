#include "proto/results/verdict.h"

#include <array>

namespace testd {

const char* nameOf(Status status) {
  constexpr std::array names{"pass", "fail", "error", "skip"};
  return names.at(static_cast<size_t>(status));
}

const char* nameOf(Cause cause) {
  constexpr std::array names{"",       "script", "load", "budget",    "timeout",
                             "memory", "crash",  "lost", "incomplete"};
  return names.at(static_cast<size_t>(cause));
}

}  // namespace testd

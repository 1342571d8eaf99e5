#pragma once

#include <random>

namespace testd::explore {

/// Random choices that are the same with every standard library, whose distributions differ.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  /// Returns a number from 0 to `count` - 1.
  size_t below(size_t count) { return engine_() % count; }
  bool oneIn(size_t count) { return below(count) == 0; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace testd::explore

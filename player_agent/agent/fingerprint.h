#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "proto/results/trace.h"

namespace testd {

class Inspector;

/// What is kept of every try of a play-mode test: its input, and hashes of its state. That is enough to tell
/// whether another try went the same way.
class Fingerprint {
 public:
  /// Call it for each frame from 0. A large state is hashed only every so many frames, so that the cost of a
  /// frame stays the same.
  void add(uint32_t frame, Inspector& inspector);
  /// Takes in the last frame, if `add` passed over it.
  void close(uint32_t frame, Inspector& inspector);

  /// Never zero.
  [[nodiscard]] uint64_t digest() const { return digest_ | 1U; }
  [[nodiscard]] const std::vector<InputChange>& input() const { return input_; }

  /// The first frame at which `other` is known to differ. If it `stoppedEarly`, frames that only one of the
  /// two has do not count.
  [[nodiscard]] std::optional<uint32_t> differenceFrom(const Fingerprint& other, bool stoppedEarly) const;

 private:
  struct Sample {
    uint32_t frame;
    uint32_t digestSoFar;
    bool operator==(const Sample&) const = default;
  };

  void sample(uint32_t frame, Inspector& inspector);

  uint64_t digest_ = 0;
  uint32_t sampled_ = 0;
  uint64_t due_ = 0;
  std::vector<Sample> samples_;
  std::vector<std::string> held_;
  std::vector<InputChange> input_;
};

}  // namespace testd

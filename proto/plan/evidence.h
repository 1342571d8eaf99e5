#pragma once

#include <memory>
#include <optional>
#include <string>

#include "proto/results/record.h"

namespace testd {

/// One try of a play-mode test, as one player saw it.
struct Evidence {
  Verdict verdict;
  std::string player;
  /// May be null.
  std::shared_ptr<const Trace> trace;
};

/// What the two runs of a determinism check come to: the first, failed if they differ.
Evidence reconcile(Evidence first, Evidence second);

}  // namespace testd

#pragma once

#include <vector>

#include "orchestrator/failures/failure_file.h"
#include "proto/project/discovery.h"

namespace testd {

/// What --failed runs.
struct Rerun {
  /// Those of the failures that the project still has a file for.
  Failures failures;
  /// For Selection::exact. Empty although there are failures: only the whole suite covers them.
  std::vector<std::string> exact;
  /// What the user should know of this choice.
  std::vector<std::string> notes;
  size_t filesGone = 0;
};

/// `suite` has every file, whatever is selected.
Rerun planRerun(const Failures& earlier, const Discovery& suite);

}  // namespace testd

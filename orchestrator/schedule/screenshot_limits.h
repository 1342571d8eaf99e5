#pragma once

#include <cstddef>
#include <string>

#include "proto/results/verdict.h"

namespace testd {

/// Drops each screenshot that is not a PNG file, is too large, or does not fit in one test's limit, and adds
/// one warning to the verdict for all of them. It shortens long names. A skip keeps none.
void applyTestLimits(Verdict& verdict);

/// Drops the screenshots that do not fit in a run that already holds `runBytes` of them, and adds the others
/// to that count. Part of the run's limit is kept for failures. Returns whether all of them were kept.
[[nodiscard]] bool applyRunLimit(Verdict& verdict, size_t& runBytes);

/// The warning for a run in which applyRunLimit has dropped a screenshot.
std::string runLimitWarning();

}  // namespace testd

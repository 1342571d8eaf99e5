#pragma once

#include <string>
#include <vector>

namespace testd {

struct Project;

/// Runs `check` with the project's config and no report, and returns the message of each finding. Throws
/// Error if the check cannot be made.
std::vector<std::string> findingsOf(const Project& project);

}  // namespace testd

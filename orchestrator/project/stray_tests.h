#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proto/results/record.h"

namespace testd {

class Content;

/// A warning for each file of the project that looks like a test and will not run, sorted by path. `suite`
/// has the files that do run. docs/running.md has the rules.
std::vector<WarningRecord> findStrayTests(const Content& content, const std::vector<std::string>& suite,
                                          bool isLove = false);

/// Whether findStrayTests looks inside this folder, which listings skip.
bool isSearchedForStrays(std::string_view skippedFolder);

/// Whether this file can affect findStrayTests. A snapshot has to include such files, so that a server gives
/// the same warnings.
bool mattersToStraySearch(std::string_view path);

}  // namespace testd

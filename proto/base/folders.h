#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "proto/base/bounds.h"

namespace testd {

/// `given`, else orkige-testd under $XDG_STATE_HOME or its default. Empty if there is no home.
std::filesystem::path stateFolder(const std::string& given);

/// orkige-testd under $XDG_CACHE_HOME or its default. Empty if there is no home.
std::filesystem::path cacheFolder();

/// Removes the files and folders in `folder`, the longest unchanged first, until the rest are within
/// `bounds`. Those that are `kept`, by name, stay and count. Never throws.
void prune(const std::filesystem::path& folder, const Bounds& bounds,
           const std::function<bool(const std::string&)>& kept);

}  // namespace testd

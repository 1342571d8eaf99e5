#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "proto/base/flag.h"

/// The rules of `check`, which docs/check.md describes.
namespace testd {

/// Throws InputError unless `entry` is a rule's name, or that, a colon and a path.
void checkIgnoreEntry(std::string_view entry);

/// Whether one of `entries` turns the rule off for this file. A path names a file or a folder.
bool isIgnored(const std::vector<std::string>& entries, std::string_view rule, std::string_view file);

/// Returns --ignore, which adds to `entries`.
Flag ignoreFlag(std::vector<std::string>& entries, std::string help);

}  // namespace testd

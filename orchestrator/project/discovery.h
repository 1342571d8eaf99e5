#pragma once

#include <string>
#include <vector>

#include "proto/project/content.h"
#include "proto/results/record.h"

namespace testd {

struct Discovery {
  /// The files are in the order in which they run: bytewise by base name, then by path.
  std::vector<std::string> files;
  /// A warning for each file that looks like a test and will not run, and an error for each folder
  /// that could not be searched.
  std::vector<Record> notes;
};

/// Finds tests/**/*.test.lua. Of two files with one base name, the first wins.
Discovery discoverTests(const Content& content);

/// Finds the files of a smoke run: each game script, and each .oscene outside tests/. They run in the order
/// of their paths.
Discovery discoverSmoke(const Content& content);

/// Whether the project has a main.lua or specs, and neither a manifest nor a scene of Orkige's.
bool looksLikeLove(const Content& content);

/// Finds the files that a run on any engine could have. Specs come before the other test files.
Discovery discoverFiles(const Content& content, bool smoke);
/// Returns all the files that a run with these settings could have.
Discovery discoverAll(const Content& content, const RunSettings& settings);

/// Returns the files of a run, with a warning for each stray test. If the settings select only by exact
/// names, it returns only those files, and notes only for the named folders. Throws InputError if an exact
/// name matches no test file.
Discovery discover(const Content& content, const RunSettings& settings);

}  // namespace testd

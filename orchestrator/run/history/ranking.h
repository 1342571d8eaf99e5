#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "orchestrator/run/history/history.h"
#include "orchestrator/run/history/rows.h"

namespace testd::history {

/// Finds the slowest and the flakiest tests in the stored rows. It does no I/O. Its memory use grows with the
/// number of tests, times that of the project's versions.
class Ranking {
 public:
  /// Add the oldest run first, and add a file's own row before the rows of its tests.
  void add(const std::string& project, const Row& row);

  /// Fills both lists of `answer`. Call it only once.
  void finish(size_t limit, HistoryAnswer& answer);

 private:
  /// Tracks the outcome of a test over the runs that have the same Row::testSet.
  struct Series {
    /// How many of those runs of the test's file have been counted so far.
    size_t runsCounted = 0;
    std::optional<bool> failing;
  };

  struct Test {
    size_t runs = 0;
    size_t failures = 0;
    size_t flips = 0;
    double ms = 0;
    bool timed = false;
    /// Whether this is a file or a play-mode test. Only those are ranked by duration.
    bool unit = false;
    std::map<int64_t, Series> seriesByTestSet;

    void addDuration(const Row& row);
    /// Counts a pass for each of the first `upTo` runs in which the test has no row.
    void addImplicitPasses(Series& series, size_t upTo);
  };

  struct File {
    std::map<int64_t, size_t> runsByTestSet;
    std::unordered_map<std::string, Test> tests;
  };

  NameMap<NameMap<File>> projects_;
};

}  // namespace testd::history

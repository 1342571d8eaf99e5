#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

namespace testd::history {

/// The values of Kind and Outcome are stored in the database, so they must not change.
enum class Kind : uint8_t {
  /// All the frameless tests of a file, taken together.
  file = 0,
  play = 1,
  /// A frameless test whose outcome is not `passed`. One that passes gets no row of its own.
  frameless = 2,
};

enum class Outcome : uint8_t {
  passed = 0,
  failed = 1,
  /// The test passed on a retry.
  flaky = 2,
  /// The test has no verdict, for a reason outside the test, such as a lost player.
  lost = 3,
};

/// The result of one test or file in one run. Names are written as they are in the artifact.
struct Row {
  std::string file;
  /// It is empty for Kind::file.
  std::string name;
  Kind kind = Kind::file;
  Outcome outcome = Outcome::passed;
  double ms = 0;
  /// Whether `ms` is representative, and so counts towards the average duration.
  bool timed = false;
  /// Identifies the project's files, the settings, the engine, and the tests that ran together. Outcomes are
  /// compared only between rows with the same value, and never if it is 0. For a file and its frameless tests
  /// it includes the names that got a verdict. So if a test has a row in one run, and none in another run
  /// with the same value, it passed in that other run.
  int64_t testSet = 0;
};

/// Everything that is stored about one run.
struct RunRows {
  std::string project;
  std::string run;
  std::string utc;
  std::vector<Row> rows;
  /// The duration of one variant of each unit, with the same keys as Durations.
  NameMap<double> samples;
};

/// The weight of a new sample in the exponential moving average of a duration.
inline constexpr double sampleWeight = 0.3;

}  // namespace testd::history

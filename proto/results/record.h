#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "proto/results/settings.h"
#include "proto/results/verdict.h"

namespace testd {

/// The artifact's format. docs/artifact.md describes each record.
inline constexpr int artifactFormat = 1;

struct MetaRecord {
  std::string project;
  std::string utc;
  size_t files = 0;
  std::string run;
  RunSettings settings;
  bool operator==(const MetaRecord&) const = default;
};

struct StartRecord {
  std::string file;
  std::string name;
  std::string player;
  bool operator==(const StartRecord&) const = default;
};

/// A `test` record; a `skip` record if that is its status; an `attempt` if it is `replaced`. Each of the
/// verdict's warnings follows it as a record of its own.
struct TestRecord {
  std::string file;
  std::string name;
  Verdict verdict;
  std::string player;
  std::string scene;
  uint32_t attempts = 1;
  bool replaced = false;
  /// It passed, after a try that failed through its own fault.
  bool flaky = false;
  bool operator==(const TestRecord&) const = default;
};

struct WarningRecord {
  std::string file;
  std::string name;
  std::string message;
  bool operator==(const WarningRecord&) const = default;
};

/// What a shard knows of the suite that it is a share of. Every shard of one run says the same.
struct WholeSuite {
  /// Digests.
  std::string project;
  std::string selection;
  std::string timings;
  /// Those that are selected, and of them those that no option skips.
  size_t tests = 0;
  size_t runnable = 0;
  /// Whole files were dealt out, so the selection and its counts are of files.
  bool byFile = false;
  bool operator==(const WholeSuite&) const = default;
};

struct SummaryRecord {
  size_t files = 0;
  size_t passed = 0;
  size_t failed = 0;
  size_t errors = 0;
  size_t filtered = 0;
  double ms = 0;
  int exitCode = 0;
  size_t skipped = 0;
  size_t flaky = 0;
  size_t notRun = 0;
  std::string engine;
  std::optional<WholeSuite> whole;

  [[nodiscard]] size_t total() const { return passed + failed + errors; }
  bool operator==(const SummaryRecord&) const = default;
};

using Record = std::variant<MetaRecord, StartRecord, TestRecord, WarningRecord, SummaryRecord>;

}  // namespace testd

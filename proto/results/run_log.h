#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/base/stopwatch.h"
#include "proto/results/artifact.h"
#include "proto/results/reporter.h"

namespace testd {

struct Discovery;
struct Project;

/// Why a run stopped before its end.
struct CutShort {
  /// 2, 3, 130 or 143.
  int exitCode = 0;
  std::string reason;

  static CutShort bySignal(int signal);
  bool operator==(const CutShort&) const = default;
};

struct ExitPolicy {
  /// A run of no tests passes.
  bool allowEmpty = false;
  /// A warning fails the run.
  bool strict = false;
};

/// Counts a run's records, and from them decides its exit code.
class Tally {
 public:
  void count(const Record& record);
  void count(const std::vector<Declaration>& tests);

  /// Sets the counts and the exit code.
  [[nodiscard]] SummaryRecord summary(const ExitPolicy& policy, const std::optional<CutShort>& cut) const;

 private:
  SummaryRecord counts_;
  size_t warnings_ = 0;
};

/// Takes a run's results in order, and keeps its artifact, its reporter and its exit code in step. Use it
/// from one thread at a time.
class RunLog {
 public:
  /// `artifact` may be null, as when only listing.
  RunLog(std::unique_ptr<Artifact> artifact, Reporter& reporter, ExitPolicy policy);

  /// Writes the `meta` record, and what discovery had to say.
  void begin(const Project& project, const Discovery& found, const RunSettings& settings,
             std::time_t started);
  void declared(const std::string& file, const std::vector<Declaration>& tests);
  void add(const Record& record);
  void flush();

  /// Set once the artifact could not be written. The run should then end with it.
  [[nodiscard]] const std::optional<CutShort>& failure() const { return failure_; }

  /// Writes the summary, and returns the exit code.
  int finish(std::optional<CutShort> cut, size_t notRun, const std::string& engine);

 private:
  void flushArtifact();

  std::unique_ptr<Artifact> artifact_;
  Reporter& reporter_;
  ExitPolicy policy_;
  Tally tally_;
  Stopwatch clock_;
  size_t files_ = 0;
  std::optional<CutShort> failure_;
};

}  // namespace testd

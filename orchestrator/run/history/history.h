#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "orchestrator/run/reporter.h"
#include "orchestrator/schedule/durations.h"
#include "orkige/test/v1/service.plain.h"
#include "proto/base/bounds.h"

namespace testd {

class Content;

struct HistoryQuery {
  /// The name of a project, or empty for every project.
  std::string project;
  /// The maximum number of rows in each list.
  size_t limit = 10;
};

struct HistoryAnswer {
  size_t runs = 0;
  std::vector<HistoryRow> slowest;
  std::vector<HistoryRow> flakiest;
};

/// The durations and outcomes of past runs, stored in SQLite. Any number of threads and processes may share
/// the file. No verdict depends on it, so only `ask` throws. The other methods log a warning and continue.
class History {
 public:
  static constexpr Bounds localBounds{.bytes = uint64_t{256} << 20U, .seconds = 90 * secondsPerDay};

  /// Does not open the file yet. With an empty path, no history is kept. Storing a run occasionally trims the
  /// history to `bounds`.
  explicit History(std::filesystem::path file, const Bounds& bounds = localBounds);

  /// Returns moving averages over recent runs. Each is the duration of one variant, so the keys have no
  /// suffix such as " [repeat=2]" or " [device=deck]".
  [[nodiscard]] Durations durations(const std::string& project) const;

  /// Returns a reporter that collects the records of one run and starts to store them when it gets the
  /// summary. Its destructor waits until they are stored. A run is never stored twice. It reads `project`
  /// while the run starts, since verdicts are compared only between runs of the same files.
  [[nodiscard]] std::unique_ptr<Reporter> recorder(std::shared_ptr<const Content> project = nullptr) const;

  /// Throws Error.
  [[nodiscard]] HistoryAnswer ask(const HistoryQuery& query) const;

  /// Deletes the oldest runs until the rest are within `bounds`.
  void trim(const Bounds& bounds) const;

 private:
  class Shared;
  class Recorder;
  std::shared_ptr<Shared> shared_;
};

/// These return the output of `orkige-testd history`, without and with --json.
std::string historyText(const HistoryAnswer& answer);
std::string historyJson(const HistoryAnswer& answer);

}  // namespace testd

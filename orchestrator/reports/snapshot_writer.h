#pragma once

#include <filesystem>
#include <optional>

#include "orchestrator/run/reporter.h"
#include "proto/base/error.h"

namespace testd {

/// Under --update-snapshots, writes the files that results bring into the project's tests/snapshots/.
class SnapshotWriter final : public Reporter {
 public:
  /// It tells `console` what it writes, and must not outlive that.
  SnapshotWriter(std::filesystem::path project, Reporter& console)
      : project_(std::move(project)), console_(console) {}

  void record(const Record& record) override;

  /// Returns the run's exit code, or throws Error if a file was not written.
  [[nodiscard]] int finish(int exitCode) const;

 private:
  void write(const SnapshotFile& file, const std::string& test);

  struct Written {
    std::string test;
    uint64_t digest;
  };

  std::filesystem::path project_;
  Reporter& console_;
  NameMap<Written> written_;
  std::optional<Error> failure_;
};

}  // namespace testd

#pragma once

#include <ctime>
#include <string>

#include "proto/base/file.h"
#include "proto/results/record.h"

namespace testd {

/// Where the user asked for the artifact. Both may be empty.
struct ArtifactPlace {
  std::string report;
  std::string stateDir;
};

/// A run's JSONL file, open for appending.
class Artifact {
 public:
  /// Creates `place.report`; else a new tests-<utc>.jsonl in ORKIGE_TEST_REPORT_DIR, else in the state
  /// folder. Makes missing folders. Throws Error that names the path and the reason.
  Artifact(const ArtifactPlace& place, std::time_t started);

  /// The record reaches the file at the next flush.
  void append(const Record& record);

  /// Throws Error that names the path and the reason. After that it drops what it is given.
  void flush();

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  Descriptor file_;
  std::string pending_;
};

/// `time` in UTC, by a strftime pattern.
std::string formatUtc(std::time_t time, const char* pattern);

}  // namespace testd

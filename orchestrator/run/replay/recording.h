#pragma once

#include <map>
#include <string>
#include <vector>

#include "orchestrator/run/reporter.h"

namespace testd {

/// A reporter that collects the play-mode tests of a run, each with its verdict and any trace.
class Recording final : public Reporter {
 public:
  struct Take {
    /// The test's key without a variant suffix such as " [device=deck]".
    std::string declaredKey;
    /// The verdict of the last try that has a trace, or else of the last try.
    Verdict verdict;
    std::shared_ptr<const Trace> trace;
    /// Its key in a replay, which keeps the suffixes of --matrix alone.
    std::string replayKey;
  };

  /// Keeps only the tests whose names match `selection`.
  explicit Recording(Selection selection = {}) : selection_(std::move(selection)) {}

  void record(const Record& record) override;

  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  /// The engines that the summary names, or "" if there is no summary.
  [[nodiscard]] const std::string& engine() const { return engine_; }
  /// Whether the run has a summary and was not cut short.
  [[nodiscard]] bool whole() const { return ended_ && !errors_.contains(""); }
  /// The map's keys come from testKey.
  [[nodiscard]] const std::map<std::string, Take>& takes() const { return takes_; }
  /// Returns the keys of unselected play-mode tests, up to a limit, for use in a hint.
  [[nodiscard]] const std::vector<std::string>& otherKeys() const { return otherKeys_; }
  /// The message of every result that is a failure, whether or not it has frames, by its declared key.
  [[nodiscard]] const StringMap& failures() const { return failures_; }
  /// Why the run was cut short, or why that test or its file has no frames; or empty.
  [[nodiscard]] std::string trouble(const std::string& key) const;

 private:
  Selection selection_;
  RunSettings settings_;
  std::string engine_;
  std::map<std::string, Take> takes_;
  Verdict latest_;
  std::vector<std::string> otherKeys_;
  StringMap errors_;
  StringMap failures_;
  bool ended_ = false;
};

/// How a test's replay compares with its recording.
struct Comparison {
  bool matched = false;
  std::string text;
};

Comparison compareReplay(const Recording::Take& recorded, const Recording::Take& replayed);

}  // namespace testd

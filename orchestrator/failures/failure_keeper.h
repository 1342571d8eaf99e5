#pragma once

#include "orchestrator/failures/failure_file.h"
#include "proto/console/console.h"

namespace testd {

/// Follows a run, and brings a FailureFile up to date at its summary. It holds nothing for a test that
/// passes. It decides no verdict, so it only logs its troubles.
class FailureKeeper final : public Reporter {
 public:
  struct Options {
    /// The command line leaves out tests by tag or by name, so no file counts as run whole. What the
    /// project's own config leaves out is no part of its suite.
    bool narrowed = false;
    bool failOnFlaky = false;
  };

  /// `console` is told which of `earlier` still stand, so it has to get the summary after this.
  FailureKeeper(FailureFile file, Failures earlier, Options options, Console& console);

  void record(const Record& record) override;

 private:
  void note(const TestRecord& test);
  void conclude(const SummaryRecord& summary);

  FailureFile file_;
  Failures earlier_;
  Options options_;
  Console& console_;
  RunSettings settings_;
  Failures removed_;
  Failures added_;
  bool cutShort_ = false;
};

}  // namespace testd

#pragma once

#include <string>

#include "proto/results/record.h"

namespace testd {

class Content;

/// The shell command that runs one test of a run again, under the run's settings. The console and the page
/// both show it.
class RerunCommand {
 public:
  RerunCommand() = default;
  /// `program` is the start of the command, including the project. `content` is that project, or null. It is
  /// needed because the command must override any config value that differs from `settings`.
  RerunCommand(const std::string& program, RunSettings settings, const Content* content);

  /// The part that all tests share.
  [[nodiscard]] const std::string& start() const { return start_; }
  /// Returns the flags that follow `start` for one test.
  [[nodiscard]] std::string flagsFor(const TestRecord& test) const;
  /// Returns what `start` lacks if its program names no engine: " --engine NAME", or "" if the project's
  /// default is right. `engines` is from the run's summary.
  [[nodiscard]] std::string engineFlag(const std::string& engines) const;

 private:
  std::string start_;
  bool explores_ = false;
  bool configHasEach_ = false;
  bool configHasEngine_ = false;
};

/// Returns the name of the engine in a summary's `engine`, or "" if that names none or several.
std::string soleEngine(const std::string& engines);

/// Returns the flag that runs a test again, as narrowly as a command line can name it.
std::string selectorFor(const TestId& test);

/// Returns the --tag, --skip-tag and --exclude flags of a selection, each after a space. They decide which
/// other tests of its group run with a frameless test.
std::string narrowingFlags(const Selection& selection);

}  // namespace testd

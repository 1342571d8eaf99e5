#pragma once

#include <optional>
#include <string>
#include <vector>

#include "orchestrator/launch/child_process.h"
#include "orchestrator/launch/orphans.h"
#include "proto/base/stopwatch.h"

namespace testd {

/// The arguments that start the player: `command` itself if it names a program, else its words, split
/// with a shell's quoting and nothing expanded. Throws Error.
std::vector<std::string> stockCommand(const std::string& command);

/// One process of a stock player. Nothing that it starts outlives it. Have one at a time, and no other child.
class StockProcess {
 public:
  /// Throws Error.
  explicit StockProcess(const ChildSpec& spec);

  /// Waits a few milliseconds at most, and says how it ended if it has.
  std::optional<ChildExit> step();

  /// Since the start or `heard`, less any time for which this process itself stood still.
  [[nodiscard]] double silentSeconds() const { return silentMs_ / 1000; }
  void heard() { silentMs_ = 0; }

  /// Kills it and all that it started, and waits for that.
  void stop();

  /// The end of its stdout and stderr.
  [[nodiscard]] const std::string& lastWords() const { return lastWords_; }

 private:
  void readOutput();

  Orphans orphans_;
  std::optional<ChildProcess> process_;
  Descriptor output_;
  std::string lastWords_;
  Stopwatch sinceStep_;
  double silentMs_ = 0;
};

}  // namespace testd

#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "orchestrator/players/launch/child_process.h"
#include "orchestrator/players/launch/orphans.h"
#include "proto/base/stopwatch.h"

namespace testd {

/// The processes that a wrapper leaves running outside its process group, such as adb's server. They stay up
/// for later test files, and are stopped when this object is destroyed.
class Daemons {
 public:
  /// Keeps open a pipe that a daemon may have inherited, so that writing to it does not kill the daemon.
  void keepOpen(Descriptor pipe) { pipes_.push_back(std::move(pipe)); }
  /// Discards what has been written to those pipes. Never waits.
  void drain();

  [[nodiscard]] const Orphans& orphans() const { return orphans_; }

 private:
  std::vector<Descriptor> pipes_;
  Orphans orphans_;
};

/// One process of an engine. Only one may exist at a time, and the only other children may be
/// `daemons`.
class EngineProcess {
 public:
  /// Starts the process, with its stdout and stderr going to `onOutput`. Keeps `daemons`. Throws Error.
  EngineProcess(const ChildSpec& spec, Daemons& daemons, std::function<void(std::string_view)> onOutput);
  EngineProcess(const EngineProcess&) = delete;
  EngineProcess& operator=(const EngineProcess&) = delete;
  ~EngineProcess() { end(); }

  /// Reads output for a few milliseconds at most, or until `other` can be read. Returns how the process
  /// ended, if it has.
  std::optional<ChildExit> step(int other = -1);

  /// The time since the start or the last `received`, not counting time when this process was suspended.
  [[nodiscard]] double silentSeconds() const { return silentMs_ / 1000; }
  void received() { silentMs_ = 0; }

  /// Signals the process and its group.
  void signal(int number) const {
    if (process_) process_->kill(number);
  }

  /// Stops the process and its descendants, and waits for them. Its daemons survive only if it `finished` its
  /// work, because a hung player may also have left the process group.
  void stop(bool finished);

 private:
  void end();

  Daemons& daemons_;
  std::function<void(std::string_view)> onOutput_;
  std::set<pid_t> spared_;
  std::optional<ChildProcess> process_;
  pid_t group_;
  Descriptor output_;
  Stopwatch sinceStep_;
  double silentMs_ = 0;
};

}  // namespace testd

#pragma once

#include <future>
#include <list>
#include <map>
#include <optional>

#include "orchestrator/launch/local_launcher.h"
#include "proto/wire/dialler.h"

namespace testd {

/// Keeps players alive for a server on another machine. They dial it themselves; this watches each from
/// outside, replaces one that dies or freezes, and tells the server which test was live. Use it on the event
/// loop.
class Worker {
 public:
  struct Options {
    Endpoint server;
    /// The players are NAME-1, NAME-2 and so on, and a new one takes a new number.
    std::string name;
    size_t players = 1;
    /// A player that shows no sign of life for this long is frozen.
    double frozenSeconds = 10;
    double drainSeconds = 30;
  };

  /// Starts the players.
  Worker(EventLoop& loop, LocalLauncher& launcher, Options options);

  /// Lets the players finish the work in hand, for a while. A second call ends them at once, and their work
  /// then moves elsewhere.
  void stop();

  /// Set once no player is left: the exit code, and for 3 the reason.
  struct Ending {
    int exitCode = 0;
    std::string reason;
  };
  [[nodiscard]] std::optional<Ending> ended() const;

 private:
  struct Player {
    std::string instance;
    size_t ticks = 0;
    uint64_t pulses = 0;
    size_t stillTicks = 0;
    /// Completes "the player ...", if it is we who end it.
    std::string killedBecause;
  };

  void replenish();
  void tick();
  void kill(const std::string& name, const std::string& how);
  void exited(PlayerExit exit);
  void fail(std::string reason);
  void report(DeathReport report);

  LocalLauncher& launcher_;
  Options options_;
  std::map<std::string, Player> players_;
  size_t started_ = 0;
  size_t earlyDeaths_ = 0;
  size_t restTicks_ = 0;
  size_t drainTicks_ = 0;
  std::optional<Ending> ending_;
  std::list<std::future<void>> reports_;
  EventLoop::Watch ticker_;
};

}  // namespace testd

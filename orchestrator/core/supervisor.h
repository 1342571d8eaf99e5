#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "orchestrator/launch/launcher.h"
#include "orchestrator/scheduler/events.h"

namespace testd {

/// Keeps a number of players alive, and works out what happened to each one that dies.
///
/// A death has two halves that come in either order: the stream ends, and the process exits. Only with
/// both is everything that the player said known, and how it died. Use it on the event loop.
class Supervisor {
 public:
  struct Options {
    size_t players = 1;
    /// In calls of `tick`: how long a player has to connect, and how long one half of a death waits for
    /// the other.
    size_t connectTicks = 0;
    size_t settleTicks = 0;
    /// How long after the restarts have stopped they begin again. Zero: never.
    size_t retryTicks = 0;
  };

  struct Handlers {
    std::function<void(Lost)> lost;
    /// No player is left, and starting more is of no use.
    std::function<void(std::string reason)> gaveUp;
  };

  /// This many players in a row that die before any work end the restarts.
  static constexpr size_t mostBarrenDeaths = 3;

  Supervisor(Launcher& launcher, Options options, Handlers handlers);

  /// Starts players until there are enough.
  void replenish();

  /// False for a player that it did not start, whose end is then not its business.
  bool joined(const std::string& name, PlayerId player);
  void didWork(const std::string& name);
  void streamEnded(const std::string& name);

  /// Kills a player that is of no more use. `how` completes "the player ...".
  void discard(const std::string& name, const std::string& how);

  void tick();

  /// Starts no more, and reports no more. Players that are connected have a while to go, if `patient`.
  void stop(bool patient);

  /// How the last player to die before any work ended, if it had not even dialled in.
  [[nodiscard]] const std::optional<PlayerExit>& undialled() const { return undialled_; }

  [[nodiscard]] bool allJoined() const;
  [[nodiscard]] bool empty() const { return players_.empty(); }

 private:
  struct Player {
    std::optional<PlayerId> id;
    bool worked = false;
    bool streamEnded = false;
    std::optional<PlayerExit> exit;
    std::string discardedBecause;
    /// Since it was started, or since the first half of its death.
    size_t ticks = 0;
  };

  void exited(PlayerExit exit);
  void settle(const std::string& name);

  Launcher& launcher_;
  Options options_;
  Handlers handlers_;
  std::map<std::string, Player> players_;
  size_t started_ = 0;
  size_t barrenDeaths_ = 0;
  size_t ticksStopped_ = 0;
  std::string lastTrouble_;
  std::optional<PlayerExit> undialled_;
  bool stopping_ = false;
};

}  // namespace testd

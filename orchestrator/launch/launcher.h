#pragma once

#include <functional>
#include <string>

#include "proto/wire/messages.h"

namespace testd {

/// How a launched player ended.
struct PlayerExit {
  std::string name;
  Death death;
  /// Its exit code; zero if a signal ended it.
  int code = 0;
};

/// Starts players that then dial the orchestrator. Called, and calls back, on the event loop.
class Launcher {
 public:
  using ExitHandler = std::function<void(PlayerExit)>;

  /// Ends every player that is left.
  virtual ~Launcher() = default;

  /// The player will say `name` in its hello. `onExit` is called once, and never from inside this call.
  /// Throws Error.
  virtual void start(const std::string& name, ExitHandler onExit) = 0;

  /// Ends it at once, with all that it started.
  virtual void kill(const std::string& name) = 0;
};

}  // namespace testd

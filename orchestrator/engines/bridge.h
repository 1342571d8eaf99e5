#pragma once

#include <csignal>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "player_agent/link/link.h"

namespace testd {

struct BridgeOptions {
  /// The value of --stock-player.
  std::string stockPlayer;
  DialOptions dial;
  /// The launcher's temporary folder, which it removes even if the bridge is killed. If empty, one is made.
  std::string scratch;
};

/// Returns the flags that every bridge takes.
Flags bridgeFlags(BridgeOptions& options);

/// The signal that a bridge gets when its launcher dies. The bridges then remove `scratch` themselves. It is
/// not SIGUSR1, because an X server sends that to its parent when it is ready.
inline constexpr int bridgeOrphanSignal = SIGUSR2;

/// Acts as a player for the orchestrator, on behalf of an engine that has no agent.
class Bridge {
 public:
  /// Connects to the orchestrator. `options` must outlive the bridge.
  Bridge(const BridgeOptions& options, const std::string& engine);
  virtual ~Bridge() = default;

  /// Takes leases until the link ends or a signal arrives, and returns the exit code.
  int serve();

 protected:
  /// Does the work of one lease. An exception refuses the lease's run.
  virtual void take(const Work& work) = 0;
  /// Called every few milliseconds while there is no work.
  virtual void idle() = 0;

  [[nodiscard]] bool stopping() const;

  const BridgeOptions& options_;
  std::unique_ptr<Link> link_;
};

/// Makes a bridge that keeps its files in the given folder.
using BridgeMaker = std::function<std::unique_ptr<Bridge>(const std::filesystem::path&)>;

/// Serves with such a bridge, and returns the exit code. No process is left running.
int serveAsBridge(const BridgeOptions& options, const BridgeMaker& make);

/// Serves with the bridge that runs each leased file in a new stock player.
int runBridge(const BridgeOptions& options);

}  // namespace testd

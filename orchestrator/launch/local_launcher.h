#pragma once

#include <map>
#include <memory>

#include "orchestrator/core/event_loop.h"
#include "orchestrator/launch/child_process.h"
#include "orchestrator/launch/launcher.h"
#include "orchestrator/launch/orphans.h"

namespace testd {

/// Starts each player as a child process: `command`, then "--agent ADDRESS --name NAME".
class LocalLauncher final : public Launcher {
 public:
  /// What ends with a player: its process group, or all that descends from it. The second takes every
  /// child of this process that is not a player for a player's orphan.
  enum class Reach { group, descendants };

  LocalLauncher(EventLoop& loop, ChildSpec command, const std::string& address, Reach reach = Reach::group);
  ~LocalLauncher() override;

  void start(const std::string& name, ExitHandler onExit) override;
  void kill(const std::string& name) override;

 private:
  struct Child;
  void reap();
  void endOrphans() const;

  EventLoop& loop_;
  ChildSpec command_;
  std::optional<Orphans> orphans_;
  std::map<std::string, std::unique_ptr<Child>> children_;
  EventLoop::Watch childSignals_;
};

}  // namespace testd

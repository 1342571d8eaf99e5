#pragma once

#include <map>
#include <memory>

#include "orchestrator/core/event_loop.h"
#include "orchestrator/launch/child_process.h"
#include "orchestrator/launch/launcher.h"

namespace testd {

/// Starts each player as a child process: `command`, then "--agent ADDRESS --name NAME".
class LocalLauncher final : public Launcher {
 public:
  LocalLauncher(EventLoop& loop, ChildSpec command, const std::string& address);
  ~LocalLauncher() override;

  void start(const std::string& name, ExitHandler onExit) override;
  void kill(const std::string& name) override;

 private:
  struct Child;
  void reap();

  EventLoop& loop_;
  ChildSpec command_;
  std::map<std::string, std::unique_ptr<Child>> children_;
  EventLoop::Watch childSignals_;
};

}  // namespace testd

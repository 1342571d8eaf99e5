#include "orchestrator/commands/local_run.h"

#include <unistd.h>

#include "orchestrator/commands/player_choice.h"
#include "orchestrator/transport/server.h"
#include "proto/base/signal_thread.h"

namespace testd {
namespace {

CoreOptions localOptions(const PlayerOptions& players) {
  CoreOptions options = coreOptionsFor(players);
  options.unfitHint =
      "if this machine is fit for those tests, say so with --label KEY=VALUE; for other machines, use "
      "--server";
  return options;
}

/// The parts of a local run, in the order in which they have to be made.
struct LocalCore {
  explicit LocalCore(const PlayerOptions& players)
      : launcher(launcherFor(loop, players, {.endpoint = {address}}, folder.path())),
        core(loop, *launcher, localOptions(players)),
        server({{Address(address)}}, core) {}

  EventLoop loop;
  std::function<void(int)> onInterrupt;
  EventLoop::Watch signals = loop.onSignals(interruptions(), [this](int signal) { onInterrupt(signal); });
  TempFolder folder;
  std::string address = "unix:" + (folder.path() / "players.sock").string();
  std::unique_ptr<LocalLauncher> launcher;
  Core core;
  Server server;
};

}  // namespace

int runLocally(const PlayerOptions& players, const std::string& name, const std::function<Job()>& makeJob,
               RunLog& log) {
  if (log.failure()) return log.finish({log.failure()});
  std::optional<LocalCore> local;
  try {
    local.emplace(players);
  } catch (const Error& error) {
    return log.finish({CutShort{exitCodeFor(error), error.what()}});
  }

  std::optional<int> exitCode;
  std::optional<Stopwatch> interrupted;
  local->onInterrupt = [&](int signal) {
    // A later signal gets out even when the summary is stuck behind a pipe that nobody reads.
    constexpr double patienceMs = 1000;
    if (interrupted && interrupted->ms() > patienceMs) ::_exit(exitSignalBase + signal);
    if (!interrupted) interrupted.emplace();
    local->core.cancel(name, CutShort::bySignal(signal));
  };
  local->core.start();
  local->core.submit(name, makeJob(), log, [&](int code) {
    exitCode = code;
    local->core.stop(code == exitPassed || code == exitFailed || code == exitNoTests, Core::Farewell::exit);
  });
  local->loop.run([&] { return exitCode && local->core.stopped(); });
  return *exitCode;
}

}  // namespace testd

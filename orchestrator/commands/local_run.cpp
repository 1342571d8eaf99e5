#include "orchestrator/commands/local_run.h"

#include <sched.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "orchestrator/commands/player_choice.h"
#include "orchestrator/core/core.h"
#include "orchestrator/launch/local_launcher.h"
#include "proto/base/error.h"

namespace testd {
namespace {

size_t usableCpus() {
  cpu_set_t allowed;
  size_t cpus =
      ::sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? static_cast<size_t>(CPU_COUNT(&allowed)) : 1;
  // A container may see every CPU of its machine and be given the time of a few.
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period && quota > 0 && period > 0) {
    cpus = std::min(cpus, static_cast<size_t>(std::ceil(quota / period)));
  }
  return cpus;
}

/// Under nohup a hang-up must stay ignored.
std::vector<int> interruptions() {
  struct sigaction hangUp {};
  ::sigaction(SIGHUP, nullptr, &hangUp);
  if (hangUp.sa_handler == SIG_IGN) return {SIGINT, SIGTERM};
  return {SIGINT, SIGTERM, SIGHUP};
}

/// The parts of a local run, in the order in which they have to be made.
struct LocalCore {
  LocalCore(const SuiteOptions& suite, size_t players)
      : launcher(loop, playerCommand(suite, folder.path()), address,
                 suite.stockPlayer ? LocalLauncher::Reach::descendants : LocalLauncher::Reach::group),
        core(loop, launcher,
             {players, suite.heartbeatTimeoutSeconds, suite.connectTimeoutSeconds,
              [&suite](const std::string& reason, const PlayerExit& last) {
                return explainUndialled(suite, reason, last);
              }}),
        server(address, core) {}

  EventLoop loop;
  std::function<void(int)> onInterrupt;
  EventLoop::Watch signals = loop.onSignals(interruptions(), [this](int signal) { onInterrupt(signal); });
  TempFolder folder;
  std::string address = "unix:" + (folder.path() / "players.sock").string();
  LocalLauncher launcher;
  Core core;
  PlayerServer server;
};

}  // namespace

size_t playerCount(const SuiteOptions& suite) { return suite.players > 0 ? suite.players : usableCpus(); }

int runLocally(const SuiteOptions& suite, Submit run, RunLog& log) {
  if (log.failure()) return log.finish(log.failure(), 0, "");
  std::optional<LocalCore> local;
  try {
    local.emplace(suite, run.files.empty() ? 1 : playerCount(suite));
  } catch (const Error& error) {
    return log.finish(CutShort{exitCodeFor(error), error.what()}, 0, "");
  }

  const RunId id = run.open.run = 1;
  std::optional<int> exitCode;
  std::optional<Stopwatch> interrupted;
  local->onInterrupt = [&](int signal) {
    // A later signal gets out even when the summary is stuck behind a pipe that nobody reads.
    constexpr double patienceMs = 1000;
    if (interrupted && interrupted->ms() > patienceMs) ::_exit(exitSignalBase + signal);
    if (!interrupted) interrupted.emplace();
    local->core.cancel(id, CutShort::bySignal(signal));
  };
  local->core.submit(std::move(run), log, [&](int code) {
    exitCode = code;
    local->core.stop(code == exitPassed || code == exitFailed || code == exitNoTests);
  });
  local->core.start();
  local->loop.run([&] { return exitCode && local->core.stopped(); });
  return *exitCode;
}

}  // namespace testd

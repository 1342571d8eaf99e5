#include "orchestrator/client/worker.h"

#include <spdlog/spdlog.h>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/engines/bridge.h"
#include "orchestrator/players/launch/socket_folder.h"
#include "orchestrator/reports/console/output_options.h"
#include "orchestrator/run/signal_thread.h"
#include "orchestrator/server/operator/service_manager.h"
#include "player_agent/link/engine_variables.h"
#include "proto/base/text.h"

namespace testd {
namespace {

struct WorkerOptions {
  DialOptions dial{.name = defaultPlayerName()};
  PlayerOptions players;
  double drainSeconds = Worker::Options().drainSeconds;
  std::string stateDir;
  std::string logLevel = "info";
};

int work(WorkerOptions& options) {
  Endpoint& server = options.dial.endpoint;
  if (server.address.empty())
    throw InputError("worker needs --server", "name the server: --server HOST:PORT --credentials DIR");
  server.address = serverAddress(server.address, options.stateDir);
  const std::vector<std::string> ignored = dropEngineVariables();
  // Check the address and credentials here, or else every player would fail with the same error.
  const Dialler checked(server);
  // A real engine may be on a device that runs one app at a time, so the default is one.
  const size_t count = options.players.areBridges() && !options.players.engine.isLove()
                           ? options.players.count.value_or(1)
                           : playerCount(options.players);

  startLogging(options.logLevel);
  for (const std::string& warning : ignored) spdlog::warn("{}", warning);
  if (options.players.engine.isLove())
    spdlog::warn("LÖVE has no sandbox, so the server's clients can run any code with this worker's rights");
  raiseDescriptorLimit();
  EventLoop loop;
  std::optional<SocketFolder> scratch;
  if (options.players.areBridges()) scratch.emplace();
  const auto launcher = launcherFor(loop, options.players, options.dial, scratch ? scratch->path() : "");
  launcher->launchForWorker();
  std::optional<Worker> worker;
  const EventLoop::Watch signals = loop.onSignals(interruptions(), [&](int) {
    notifyStopping(options.drainSeconds);
    worker->stop();
  });
  spdlog::info("keeping {} alive for {}", counted(count, "player"), server.address);
  worker.emplace(loop, *launcher,
                 Worker::Options{server, options.dial.name, count, options.players.heartbeatTimeoutSeconds,
                                 options.drainSeconds});
  notifyReady();

  std::optional<Worker::Ending> ending;
  loop.run([&] { return (ending = worker->ended()).has_value(); });
  if (ending && ending->exitCode != exitPassed) throw Error(ending->reason);
  return exitPassed;
}

}  // namespace

CommandSpec workerCommand() {
  const auto options = std::make_shared<WorkerOptions>();
  Flags flags{flag::text("--server", "ADDR", options->dial.endpoint.address,
                         "The server: HOST:PORT, unix:PATH or `default`"),
              stateDirFlag(options->stateDir),
              flag::seconds("--drain", options->drainSeconds,
                            "How long the work in hand has after SIGTERM (default 30)"),
              logLevelFlag(options->logLevel)};
  addGroup(flags, "Players", playerFlags(options->players, 1));
  flags.push_back(stockPlayerFlag(options->players));
  addEngineFlags(flags, options->players);
  addGroup(flags, "For each player", dialFlags(options->dial));
  CommandSpec command{"worker", "Keep players alive on this machine, for a server", flags, "",
                      [options](const Given& given) {
                        settleEngine(options->players, {}, given);
                        requireStockCanRun(options->players, {}, given);
                        return work(*options);
                      }};
  addConfigFlag(command);
  return command;
}

CommandSpec bridgeCommand() {
  const auto options = std::make_shared<BridgeOptions>();
  options->dial.name = "bridge";
  Flags flags = bridgeFlags(*options);
  addGroup(flags, flags.front().group,
           {flag::text("--stock-player", "CMD", options->stockPlayer, "Orkige's own player")});
  return {"bridge", "", flags, "", [options](const Given&) {
            // A stock player must get only the engine variables that its run specifies.
            dropEngineVariables();
            return runBridge(*options);
          }};
}

}  // namespace testd

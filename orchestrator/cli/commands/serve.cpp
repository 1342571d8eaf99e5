#include <malloc.h>
#include <spdlog/spdlog.h>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/daemon.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/reports/console/output_options.h"
#include "orchestrator/server/operator/service_manager.h"
#include "player_agent/link/engine_variables.h"

namespace testd {
namespace {

struct ServeOptions : DaemonOptions {
  std::vector<std::string> listen;
  std::string credentials;
  bool metricsPublic = false;
  double linkTimeoutSeconds = 10;
  std::string logLevel = "info";
};

Listeners listenersFor(const ServeOptions& options) {
  Listeners listeners{.linkTimeoutSeconds = options.linkTimeoutSeconds};
  const std::string usual = serverAddress(defaultServer, options.stateDir);
  for (const std::string& address : options.listen)
    listeners.addresses.emplace_back(serverAddress(address, options.stateDir));
  if (listeners.addresses.empty()) listeners.addresses.emplace_back(usual);
  if (!options.credentials.empty()) listeners.credentials = ServerCredentials::read(options.credentials);
  listeners.check();
  if (options.metrics.empty()) {
    if (options.metricsPublic)
      throw InputError("--metrics-public needs --metrics", "add --metrics 0.0.0.0:9420");
    return listeners;
  }
  const Address address(options.metrics);
  const std::string refusal = "--metrics cannot be \"" + options.metrics + "\"";
  if (address.isUnix()) throw InputError(refusal, "give HOST:PORT, such as 127.0.0.1:9420");
  if (!address.isLocal() && !options.metricsPublic) {
    throw InputError(refusal,
                     "metrics are plain HTTP with no token, so they are served on loopback only, as "
                     "127.0.0.1:9420, unless you add --metrics-public");
  }
  return listeners;
}

int serve(const ServeOptions& options) {
  for (const std::string& warning : dropEngineVariables()) spdlog::warn("{}", warning);
  keepNewSocketsPrivate();
  Daemon daemon(options, listenersFor(options), historyIn(options.stateDir));
  const std::string addresses = daemon.listen();
  daemon.launch();
  if (!daemon.failure().empty()) throw Error(daemon.failure());
  print(addresses + "ready\n");
  notifyReady();
  daemon.serve();

  notifyStopping(options.drainSeconds);
  daemon.drain();
  if (!daemon.failure().empty()) throw Error(daemon.failure());
  return exitPassed;
}

}  // namespace

CommandSpec serveCommand() {
  const auto options = std::make_shared<ServeOptions>();
  options->longLived = true;
  options->unfitHint =
      "`orkige-testd players` shows who is there; join one with `orkige-testd worker --label KEY=VALUE`";
  ServiceOptions& service = options->service;
  Flags flags{
      flag::texts(
          "--listen", "ADDR", options->listen,
          "unix:PATH or HOST:PORT; repeat it for several (default: `default`, a socket in the state folder)"),
      flag::text("--credentials", "DIR", options->credentials,
                 "Take TLS and tokens on TCP, with this folder's"),
      flag::text("--metrics", "ADDR", options->metrics,
                 "Serve Prometheus metrics at this loopback HOST:PORT"),
      flag::toggle("--metrics-public", options->metricsPublic,
                   "Let --metrics be an address that other machines can reach"),
      stateDirFlag(options->stateDir),
      logLevelFlag(options->logLevel)};
  addGroup(flags, "Its own players", ownPlayerFlags(options->players, 0));
  addLaunchFlags(flags, options->launch);
  addGroup(flags, "Patience",
           {flag::seconds("--player-wait", options->playerWaitSeconds,
                          "How long a run waits when no player fits it (default 60)"),
            flag::seconds("--client-timeout", service.clientTimeoutSeconds,
                          "A run whose client stays away this long is cancelled (default 60)"),
            flag::seconds("--link-timeout", options->linkTimeoutSeconds,
                          "A link that carries nothing for this long is broken (default 10)"),
            flag::seconds("--drain", options->drainSeconds,
                          "How long open runs have after SIGTERM (default 30)")});
  addGroup(flags, "Disk", cacheBoundFlags(service.content));
  addGroup(flags, "Disk",
           {flag::size("--keep-runs-size", service.runs.bytes,
                       "How much of old runs' artifacts to keep (default 2G)"),
            flag::days("--keep-runs-days", service.runs.seconds, "How long to keep them (default 30)")});
  addGroup(flags, "Disk", projectLimitFlags(service.limits));

  CommandSpec command{"serve", "Take runs from clients, and share players among them", flags, "",
                      [options, flags](const Given& given) {
                        requireLauncherFits(options->launch, options->players, flags, given);
                        startLogging(options->logLevel);
                        raiseDescriptorLimit();
                        // With a malloc arena for each short-lived gRPC thread, memory would fragment over
                        // time.
                        ::mallopt(M_ARENA_MAX, 1);
                        return serve(*options);
                      }};
  addConfigFlag(command);
  return command;
}

}  // namespace testd

#include "orchestrator/cli/commands/suite_run.h"

namespace testd {

void addServerFlags(Flags& flags, RemoteOptions& remote) {
  Flags server = endpointFlags(remote.server);
  server.insert(server.begin(),
                flag::text("--server", "ADDR", remote.server.address,
                           "Run on this server's players: unix:PATH, HOST:PORT or `default`"));
  server.push_back(flag::seconds("--server-timeout", remote.serverTimeoutSeconds,
                                 "How long to wait for a server that was lost (default 60)"));
  addGroup(flags, "On a server", server, Flag::Needs::server);
  addGroup(flags, "On a server", projectLimitFlags(remote.limits), Flag::Needs::upload);
}

void requireServerFlagsFit(const RunOptions& options, const Flags& flags, const Given& given) {
  const bool remote = !options.remote.server.address.empty();
  if (given.contains("--server") && !remote)
    throw InputError("--server is empty", "leave it out to run on this machine");
  for (const Flag& flag : flags) {
    if (!given.contains(flag.name())) continue;
    if (remote && flag.needs == Flag::Needs::ownPlayers) {
      throw InputError(flag.name() + " has no effect with --server",
                       "a server has its own players; choose among them with --require");
    }
    const bool needsServer = flag.needs == Flag::Needs::server ||
                             (flag.needs == Flag::Needs::upload && !options.launch.onCluster());
    if (needsServer && !remote) throw InputError(flag.name() + " needs --server");
  }
}

}  // namespace testd

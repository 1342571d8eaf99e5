#include <unistd.h>

#include "orchestrator/cli/command_line.h"
#include "orchestrator/engines/guest/guest_bridge.h"
#include "orchestrator/engines/love/love_engine.h"
#include "orchestrator/engines/orkige/orkige_engine.h"
#include "player_agent/engine/api/reference.h"
#include "player_agent/engine/headless_host.h"
#include "player_agent/link/engine_variables.h"
#include "player_agent/link/live_slot.h"
#include "player_agent/player/player.h"
#include "player_agent/player/standalone/standalone.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/results/physics.h"

namespace testd {
namespace {

void playUntilFinished(engine::HeadlessHost& host, Agent& agent) {
  for (Agent::Poll state = agent.poll(); state != Agent::Poll::finished; state = agent.poll()) {
    if (state == Agent::Poll::playing) host.playFrame();
    if (state == Agent::Poll::idle) agent.wait();
  }
}

}  // namespace

int runTests(const StandaloneOptions& options) {
  engine::HeadlessHost host;
  return runStandalone(host, options, [&](Agent& agent) { playUntilFinished(host, agent); });
}

int serveAsAgent(const DialOptions& options) {
  // A player that an orchestrator started keeps the variables, which are already in its run's settings.
  if (environmentValue(LiveSlot::variable).empty()) {
    for (const std::string& warning : dropEngineVariables())
      writeAll(STDERR_FILENO, "warning: " + warning + "\n");
  }
  engine::HeadlessHost host;
  const auto link = dialOrchestrator(options, helloFrom(host, options.name, options.labels));
  Agent agent(host, *link);
  playUntilFinished(host, agent);
#ifndef __SANITIZE_ADDRESS__
  // The orchestrator waits for this exit, and gRPC's shutdown would add a tenth to a short run.
  ::_exit(agent.exitCode());
#endif
  return agent.exitCode();
}

int serveAsBridge(int argc, char** argv) {
  BridgeOptions options{.dial = {.name = "bridge"}};
  EngineOptions engine;
  CommandSpec command{.name = "orkige_player --bridge", .flags = bridgeFlags(options)};
  addGroup(command.flags, "The engine", engineFlags(engine));
  command.run = [&](const Given&) {
    // The engine must get only the variables that its run specifies.
    dropEngineVariables();
    return runGuestBridge(options, engine, engine.isLove() ? guest::makeLoveEngine : guest::makeOrkigeEngine);
  };
  return runCommandLine(command, "", {}, argc, argv);
}

int printApiReference() {
  return writeAll(STDOUT_FILENO, engine::apiReference()) == 0 ? exitPassed : exitNoVerdict;
}

int printApiDefinitions() {
  return writeAll(STDOUT_FILENO, engine::apiDefinitions()) == 0 ? exitPassed : exitNoVerdict;
}

std::string buildDescription() {
  const char* obstacle = joltObstacle();
  const std::string physics =
      obstacle == nullptr ? "Jolt 5.5 or Bullet" : std::string("Bullet, since ") + obstacle;
  return "headless, with no window, GPU or sound: Lua 5.4 and " + physics;
}

}  // namespace testd

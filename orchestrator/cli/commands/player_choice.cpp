#include "orchestrator/cli/commands/player_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/engines/bridge.h"
#include "orchestrator/engines/engine_command.h"
#include "orchestrator/engines/stock_log.h"
#include "orchestrator/project/cpus.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// Whether the player seems not to know --agent. The stock player exits 1 on wrong usage, and ours exits 2.
bool rejectedAgentFlag(const PlayerExit& exit) {
  const std::string words = lowercase(exit.death.lastWords);
  if (exit.code != 1) return false;
  if (containsAny(words, {"--agent"}))
    return containsAny(words, {"unknown", "unrecognized", "unrecognised", "unexpected"});
  return containsAny(words, {"usage:"}) && containsAny(words, {"--run-tests", "--project"});
}

CancelReason explainUnconnected(const PlayerOptions& players, const std::string& reason,
                                const PlayerExit& last) {
  if (players.areBridges()) return {exitNoVerdict, reason};
  const std::string player = players.program.empty() ? "PATH" : shellQuote(players.program);
  const std::string choices =
      fmt::format("--engine orkige --engine-command {0}, or --stock-player {0}", player);
  if (rejectedAgentFlag(last)) {
    return {exitBadInput,
            Error("the player does not know --agent, so it hosts no agent; it said:\n" + last.death.lastWords,
                  "Orkige's own player goes to " + choices)
                .what()};
  }
  if (players.program.empty()) return {exitNoVerdict, reason};
  return {exitNoVerdict,
          Error(reason, "if this is Orkige's own player, which hosts no agent, use " + choices).what()};
}

ChildSpec playerCommand(const PlayerOptions& players, const std::filesystem::path& scratch) {
  if (players.stock) {
    // Check the command here. Otherwise every bridge would report the same error, and less clearly.
    engineCommand(*players.stock, "--stock-player");
    return {.arguments = {thisProgram(), "bridge", "--stock-player", *players.stock, "--scratch", scratch},
            .orphanSignal = bridgeOrphanSignal};
  }
  const std::string wanted =
      players.program.empty()
          ? std::filesystem::path(thisProgram()).replace_filename("orkige_player").string()
          : players.program;
  const std::string program = findProgram(wanted);
  if (program.empty() && playerCount(players) > 0) {
    throw Error("there is no player at '" + wanted + "', or it cannot be executed",
                players.engine.isBridged()
                    ? "it is the bridge to a real engine, and is installed beside orkige-testd"
                    : "--player takes the path of a program that hosts the agent, such as our orkige_player");
  }
  if (!players.engine.isBridged()) return {.arguments = {program}};
  ChildSpec bridge{.arguments = {program, "--bridge"}, .orphanSignal = bridgeOrphanSignal};
  for (std::string& word : engineArguments(players.engine)) bridge.arguments.push_back(std::move(word));
  bridge.arguments.insert(bridge.arguments.end(), {"--scratch", scratch});
  return bridge;
}

}  // namespace

size_t playerCount(const PlayerOptions& players) {
  if (players.count) return *players.count;
  return players.engine.suitsOnePlayer() ? 1 : usableCpus();
}

void provideForDeterminismCheck(PlayerOptions& players, const RunSettings& settings) {
  if (settings.checkDeterminism) players.count = std::max<size_t>(playerCount(players), 2);
}

std::unique_ptr<LocalLauncher> launcherFor(EventLoop& loop, const PlayerOptions& players, DialOptions dial,
                                           const std::filesystem::path& scratch) {
  ChildSpec command = playerCommand(players, scratch);
  dial.labels.insert(players.labels.begin(), players.labels.end());
  for (std::string& word : dialArguments(dial)) command.arguments.push_back(std::move(word));
  return std::make_unique<LocalLauncher>(
      loop, std::move(command),
      players.areBridges() ? LocalLauncher::Reach::descendants : LocalLauncher::Reach::group);
}

CoreOptions coreOptionsFor(const PlayerOptions& players, std::string unfitHint) {
  return {.players = playerCount(players),
          .heartbeatTimeoutSeconds = players.heartbeatTimeoutSeconds,
          .connectTimeoutSeconds = players.connectTimeoutSeconds,
          .unfitHint = std::move(unfitHint),
          .explainUnconnected = [&players](const std::string& reason, const PlayerExit& last) {
            return explainUnconnected(players, reason, last);
          }};
}

void requireStockCanRun(const PlayerOptions& players, const RunSettings& settings, const Given& given) {
  if (!players.stock) return;
  auto [flag, reason] = engineObjection(stockEngine, settings, given);
  if (!players.program.empty())
    std::tie(flag, reason) = std::pair{"--player", "a run has one kind of player"};
  if (flag == nullptr) return;
  throw InputError(fmt::format("{} cannot be used with --stock-player: {}", flag, reason),
                   fmt::format("leave out {}, or leave out --stock-player", flag));
}

}  // namespace testd

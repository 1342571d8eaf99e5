#include "orchestrator/commands/player_choice.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/bridge/bridge.h"
#include "orchestrator/bridge/stock_process.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// Orkige's player exits 1 on wrong usage, where ours exits 2.
bool rejectedAgentFlag(const PlayerExit& exit) {
  const std::string words = lowercase(exit.lastWords);
  const auto says = [&](std::initializer_list<const char*> phrases) {
    return std::any_of(phrases.begin(), phrases.end(),
                       [&](const char* phrase) { return words.find(phrase) != std::string::npos; });
  };
  if (exit.code != 1) return false;
  if (says({"--agent"})) return says({"unknown", "unrecognized", "unrecognised", "unexpected"});
  return says({"usage:"}) && says({"--run-tests", "--project"});
}

}  // namespace

ChildSpec playerCommand(const SuiteOptions& suite, const std::filesystem::path& scratch) {
  if (suite.stockPlayer) {
    // Each bridge would find the same fault, and say it less plainly.
    stockCommand(*suite.stockPlayer);
    return {
        .arguments = {thisProgram(), "bridge", "--stock-player", *suite.stockPlayer, "--scratch", scratch},
        .orphanSignal = bridgeOrphanSignal};
  }
  const std::string wanted =
      suite.player.empty() ? std::filesystem::path(thisProgram()).replace_filename("orkige_player").string()
                           : suite.player;
  const std::string program = findProgram(wanted);
  if (program.empty()) {
    throw Error("there is no player at '" + wanted + "', or it cannot be executed",
                "--player takes the path of a program that hosts the agent, such as our orkige_player");
  }
  return {.arguments = {program}};
}

void requireStockCanRun(const SuiteOptions& suite, const std::function<bool(const char*)>& given) {
  if (!suite.stockPlayer) return;
  const auto refuse = [&](const char* flag, bool set, const char* reason) {
    if (!set && !given(flag)) return;
    throw InputError(fmt::format("{} cannot be used with --stock-player: {}", flag, reason),
                     fmt::format("leave out {}, or leave out --stock-player", flag));
  };
  const RunSettings& settings = suite.settings;
  const RunSettings usual;
  refuse("--player", !suite.player.empty(), "a run has one kind of player");
  refuse("--seed", settings.seed != usual.seed, "Orkige's player takes no seed");
  refuse("--memory-limit", settings.memoryLimitBytes != usual.memoryLimitBytes,
         "Orkige's player sets no limit on Lua's heap");
  refuse("--timeout-grace", settings.graceSeconds != usual.graceSeconds,
         "Orkige's player cannot stop a test, so it is killed at --timeout");
  refuse("--smoke", settings.smokeFrames > 0,
         "Orkige's player runs only test files, and ignores script errors");
  refuse("--tag", !settings.selection.tags.empty(), "Orkige's player knows no tags");
  refuse("--skip-tag", !settings.selection.skipTags.empty(), "Orkige's player knows no tags");
}

CutShort explainUndialled(const SuiteOptions& suite, const std::string& reason, const PlayerExit& last) {
  if (suite.stockPlayer) return {exitNoVerdict, reason};
  const std::string player = suite.player.empty() ? "PATH" : shellQuote(suite.player);
  if (rejectedAgentFlag(last)) {
    return {exitBadInput,
            Error("the player does not know --agent, so it hosts no agent; it said:\n" + last.lastWords,
                  "Orkige's own player goes to --stock-player " + player)
                .what()};
  }
  if (suite.player.empty()) return {exitNoVerdict, reason};
  return {exitNoVerdict,
          Error(reason, "if this is Orkige's own player, which hosts no agent, use --stock-player " + player)
              .what()};
}

}  // namespace testd

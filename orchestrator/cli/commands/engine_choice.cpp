#include "orchestrator/cli/commands/engine_choice.h"

#include <fmt/core.h>
#include <unistd.h>

#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/engines/engine_command.h"
#include "orchestrator/players/launch/child_process.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// Returns each --engine-* flag that is set, with its value.
StringMap engineValues(const EngineOptions& engine) {
  StringMap values{{"--engine-command", engine.command},
                   {"--engine-push", engine.push},
                   {"--engine-pull", engine.pull},
                   {"--engine-port", engine.port != 0 ? std::to_string(engine.port) : ""},
                   {"--engine-frames", engine.frames != 0 ? std::to_string(engine.frames) : ""}};
  std::erase_if(values, [](const auto& entry) { return entry.second.empty(); });
  return values;
}

void requireEngineSupports(const PlayerOptions& players, const RunSettings& settings, const Given& given,
                           const std::string& choice) {
  const auto refuse = [&](const char* flag, const char* reason, const char* where) {
    throw InputError(fmt::format("{} cannot be used with {}: {}", flag, choice, reason),
                     fmt::format("leave out {}{}, or run on the headless engine", flag, where));
  };
  if (players.stock || !players.program.empty())
    refuse(players.stock ? "--stock-player" : "--player", "a run has one kind of player", "");
  if (const auto [flag, reason] = engineObjection(players.engine.name, settings, given); flag != nullptr)
    refuse(flag, reason, given.contains(flag) ? "" : " (orkige-test.toml sets it)");
}

void requireEngineCommands(const EngineOptions& engine, const Given& given, const std::string& choice) {
  if (engine.command.empty()) {
    throw InputError(choice + " needs the command that starts Orkige's player",
                     fmt::format("give {} --engine-command CMD, or set ORKIGE_ENGINE_COMMAND", choice));
  }
  engineCommand(engine.command, "--engine-command");
  if (!engine.push.empty() || given.contains("--engine-push")) engineCommand(engine.push, "--engine-push");
  if (!engine.pull.empty() || given.contains("--engine-pull")) engineCommand(engine.pull, "--engine-pull");
  if (engine.push.empty() != engine.pull.empty()) {
    throw InputError(
        engine.pull.empty() ? "--engine-push needs --engine-pull" : "--engine-pull needs --engine-push",
        "files go both ways between this machine and a device");
  }
}

void settleLove(const EngineOptions& engine, const Given& given) {
  for (const auto& [flag, value] : engineValues(engine)) {
    if (flag != "--engine-command") throw InputError(flag + " is only for Orkige's player", "leave it out");
  }
  if (engine.command == loveEngine && findProgram(loveEngine).empty()) {
    throw InputError("the tests need LÖVE, and there is no `love` on the PATH",
                     "install LÖVE 11 (on Debian, the package love), or name it with --engine-command");
  }
  engineCommand(engine.command, "--engine-command");
  // --watch settles the engine for each round.
  static bool hasWarned = false;
  if (!given.contains("--engine") && !std::exchange(hasWarned, true))
    writeAll(STDERR_FILENO, "note: this project is not sandboxed: on LÖVE, its code runs with your rights\n");
}

}  // namespace

void addEngineFlags(Flags& flags, PlayerOptions& players) {
  addGroup(flags, "Engine", engineFlags(players.engine), Flag::Needs::ownPlayers);
}

std::string engineFlagIn(const Given& given) {
  const auto first = given.lower_bound("--engine");
  return first != given.end() && first->first.starts_with("--engine") ? first->first : "";
}

void overrideProjectsChoice(SuiteOptions& suite, const Given& given, bool elsewhere) {
  PlayerOptions& players = suite.players;
  if (!given.contains("--engine") && (players.stock || !players.program.empty()))
    players.engine.name = headlessEngine;
  if (players.engine.isLove()) suite.settings.needs["engine"] = loveEngine;
  if (!given.contains("--engine") && elsewhere) players.engine.name = headlessEngine;
  if (!given.contains("--jobs") && players.engine.suitsOnePlayer()) players.count.reset();
}

void settleEngine(PlayerOptions& players, const RunSettings& settings, const Given& given,
                  const std::string& chosenBy) {
  EngineOptions& engine = players.engine;
  if (!engine.isBridged()) {
    if (const StringMap values = engineValues(engine); !values.empty())
      throw InputError(values.begin()->first + " has no effect on the headless engine",
                       "add --engine orkige");
    return;
  }
  if (engine.command.empty() && !given.contains("--engine-command"))
    engine.command = engine.isLove() ? loveEngine : environmentValue("ORKIGE_ENGINE_COMMAND");
  const std::string choice = chosenBy + " " + engine.name;
  requireEngineSupports(players, settings, given, choice);
  if (engine.isLove()) return settleLove(engine, given);
  requireEngineCommands(engine, given, choice);
  if (engine.port != 0 && playerCount(players) > 1) {
    throw InputError(
        fmt::format("--engine-port is for one player, and there would be {}", playerCount(players)),
        settings.checkDeterminism
            ? "--check-determinism takes two; without --engine-port each finds a free port"
            : "use -j1, or leave out --engine-port so that each finds a free port");
  }
}

std::string engineCommandFlags(const EngineOptions& engine) {
  std::string flags;
  for (const auto& [name, value] : engineValues(engine)) {
    if (!engine.isLove() || value != loveEngine) flags += fmt::format(" {} {}", name, shellQuote(value));
  }
  return flags;
}

}  // namespace testd

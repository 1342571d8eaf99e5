#include "orchestrator/cli/commands/options.h"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/reports/console/output_options.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/folders.h"

namespace testd {

Flags playerFlags(PlayerOptions& players, int64_t fewest) {
  return {flag::count("-j,--jobs", players.count, fewest, maxPlayers,
                      "How many players to start (default: one for each CPU)"),
          flag::text("--player", "PATH", players.program, "Another program that hosts the agent"),
          flag::seconds("--heartbeat-timeout", players.heartbeatTimeoutSeconds,
                        "A player that is silent for this long is lost (default 10)")};
}

Flag stockPlayerFlag(PlayerOptions& players) {
  return {"--stock-player",
          "CMD",
          "Run each file on Orkige's own player: a path, a wrapper script or a command line",
          [&players](const std::string& value) { players.stock = value; },
          "Players",
          Flag::Needs::ownPlayers};
}

Flags ownPlayerFlags(PlayerOptions& players, int64_t fewest) {
  Flags flags = playerFlags(players, fewest);
  flags.push_back(flag::seconds("--connect-timeout", players.connectTimeoutSeconds,
                                "How long a new player has to dial in (default 10)"));
  flags.push_back(flag::labels("--label", players.labels, "A label that these players have"));
  return flags;
}

Flags suiteFlags(SuiteOptions& suite) {
  Flags flags{projectFlag(suite.project), logLevelFlag(suite.logLevel)};
  addSettingFlags(flags, suite.settings, suite.exitPolicy);
  addGroup(flags, "Players", ownPlayerFlags(suite.players, 1), Flag::Needs::ownPlayers);
  addEngineFlags(flags, suite.players);
  return flags;
}

Flag projectFlag(std::string& project) {
  return flag::text("project,--project", "PATH", project,
                    "The game's folder or .orkproj file (default: this folder)");
}

Flag logLevelFlag(std::string& level) {
  return flag::choice("--log-level", "LEVEL", level, {"debug", "info", "warn", "off"},
                      "What to log to stderr: debug, info, warn or off (default " + level + ")");
}

void startLogging(const std::string& level) {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("orkige-testd"));
  spdlog::set_pattern("%Y-%m-%dT%H:%M:%S.%fZ %l: %v", spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(level));
}

History historyIn(const std::string& stateDir) {
  const std::filesystem::path folder = stateFolder(stateDir);
  return History(folder.empty() ? folder : folder / "history.db");
}

void print(std::string_view text) {
  if (const int problem = writeAll(STDOUT_FILENO, text); problem != 0 && problem != EPIPE)
    throw Error("cannot write to stdout: " + errnoText(problem));
}

std::string serverAddress(const std::string& address, const std::string& stateDir) {
  if (address != defaultServer) return address;
  const std::filesystem::path folder = stateFolder(stateDir);
  if (folder.empty())
    throw InputError("there is no state folder: HOME is not set", "name one with --state-dir");
  return "unix:" + (folder / "server.sock").string();
}

Flags projectLimitFlags(SnapshotLimits& limits) {
  return {flag::size("--max-project-size", limits.bytes,
                     "The largest project that goes to a server (default 16G)"),
          flag::count("--max-project-files", limits.files, 1, INT64_MAX,
                      "And the most files in one (default 500000)")};
}

}  // namespace testd

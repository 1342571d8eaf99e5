#pragma once

#include <optional>
#include <string>

#include "orchestrator/cli/config.h"
#include "orchestrator/engines/engine_options.h"
#include "orchestrator/run/history/history.h"
#include "orchestrator/run/tally.h"
#include "proto/content/snapshot.h"

/// Options and helpers that several commands share.
namespace testd {

/// The most players that one process starts.
inline constexpr int64_t maxPlayers = 1024;

/// The players that a command starts on this machine.
struct PlayerOptions {
  /// By default, there is one player for each CPU that this process may use.
  std::optional<size_t> count;
  /// If empty, the player is the orkige_player beside this program.
  std::string program;
  /// The command that starts the stock player. If set, it is used instead of the headless player.
  std::optional<std::string> stock;
  EngineOptions engine;
  StringMap labels;
  double heartbeatTimeoutSeconds = 10;
  double connectTimeoutSeconds = 10;

  /// Whether each player is a bridge, which starts processes of its own and needs a scratch folder.
  [[nodiscard]] bool areBridges() const { return stock || engine.isBridged(); }
};

/// Returns -j, --player and --heartbeat-timeout. `fewest` is the lowest value that -j accepts.
Flags playerFlags(PlayerOptions& players, int64_t fewest);
Flag stockPlayerFlag(PlayerOptions& players);
/// Returns playerFlags plus --connect-timeout and --label, for the players that an orchestrator starts.
Flags ownPlayerFlags(PlayerOptions& players, int64_t fewest);

/// What `run` and `list` share: a project, and the players to open it with.
struct SuiteOptions {
  std::string project = ".";
  RunSettings settings = settingsFromEnvironment();
  ExitPolicy exitPolicy;
  PlayerOptions players;
  std::string logLevel = "warn";
};

Flags suiteFlags(SuiteOptions& suite);
Flag projectFlag(std::string& project);
Flag logLevelFlag(std::string& level);

/// Sends the orchestrator's own log to stderr. `level` is one of spdlog's names.
void startLogging(const std::string& level);

/// Opens the history in the state folder. Without a state folder, the returned history stores nothing.
History historyIn(const std::string& stateDir);

/// Writes to stdout. A closed pipe is ignored, and any other failure throws Error.
void print(std::string_view text);

/// When given as an address, this word stands for a socket in the state folder.
inline constexpr const char* defaultServer = "default";

/// Returns `address`, or what it stands for if it is defaultServer. Throws InputError if that needs a state
/// folder and there is none.
std::string serverAddress(const std::string& address, const std::string& stateDir);

/// Returns --max-project-size and --max-project-files.
Flags projectLimitFlags(SnapshotLimits& limits);

}  // namespace testd

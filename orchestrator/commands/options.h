#pragma once

#include <optional>
#include <string>

#include "proto/results/run_log.h"
#include "proto/results/settings.h"

namespace testd {

/// What `run` and `list` share: a project, and the players to open it with.
struct SuiteOptions {
  /// This program, as the user named it.
  std::string program;
  std::string project = ".";
  RunSettings settings;
  /// Zero: one for each CPU that this process may use.
  size_t players = 0;
  /// Empty: the orkige_player beside this program.
  std::string player;
  /// The command of Orkige's own player, to run the files on in place of ours.
  std::optional<std::string> stockPlayer;
  double heartbeatTimeoutSeconds = 10;
  double connectTimeoutSeconds = 10;
  ExitPolicy exitPolicy;
};

struct RunOptions {
  ArtifactPlace artifact;
  std::string colour = "auto";
  bool quiet = false;
  bool verbose = false;
};

struct ListOptions {
  bool json = false;
  /// Only the tests that Orkige's own player cannot run, each with why.
  bool portable = false;
};

struct ReportOptions {
  std::string artifact;
  /// Another artifact, to compare the verdicts with.
  std::optional<std::string> against;
};

struct ExportOptions {
  std::string project = ".";
  std::string output;
};

/// Each returns the exit code, or throws Error.
int runCommand(const SuiteOptions& suite, const RunOptions& options);
int listCommand(const SuiteOptions& suite, const ListOptions& options);
int reportCommand(const ReportOptions& options);
int exportCommand(const ExportOptions& options);

/// Sends the orchestrator's own log to stderr. `level` is one of spdlog's names.
void startLogging(const std::string& level);

}  // namespace testd

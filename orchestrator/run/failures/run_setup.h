#pragma once

#include <compare>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

namespace testd {

/// The settings that a command line and its environment add to a project's config, if they affect verdicts.
/// The config itself is not stored. Like the tests, it is read afresh for each run.
struct RunSetup {
  /// The values of each flag, by its name.
  NameMap<std::vector<std::string>> flags;
  /// Orkige's environment variables.
  StringMap environment;
  /// "--player" or "--stock-player" if one was given, or "--engine NAME" even if the config chose that
  /// engine. The program's path is not stored, so that a stored file can never choose a program to start.
  std::string playerFlag;

  static constexpr std::string_view engineFlag = "--engine ";

  /// Whether the players were our own, on any engine.
  [[nodiscard]] bool hasOwnPlayers() const {
    return playerFlag.empty() || playerFlag.starts_with(engineFlag);
  }
  /// The engine of such players.
  [[nodiscard]] std::string engine() const {
    return playerFlag.starts_with(engineFlag) ? playerFlag.substr(engineFlag.size()) : "headless";
  }
  void setEngine(const std::string& name) { playerFlag = std::string(engineFlag) + name; }

  /// Whether a result under this setup supersedes a failure under `failed`. The limits on time and memory are
  /// compared only if `byLimit` is set.
  [[nodiscard]] bool covers(const RunSetup& failed, bool byLimit) const;

  /// Returns the setup as it would be typed on a command line.
  [[nodiscard]] std::string text() const;

  std::strong_ordering operator<=>(const RunSetup&) const = default;
};

/// Whether a flag belongs in a RunSetup. Some do only when they replace a key of the project's config.
bool isRemembered(std::string_view flag, bool replacesConfig);

}  // namespace testd

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "proto/base/flag.h"
#include "proto/results/settings.h"

namespace testd {

inline constexpr const char* headlessEngine = "headless";
inline constexpr const char* orkigeEngine = "orkige";

/// Which engine runs the tests, and how to reach it. docs/engines.md describes the commands.
struct EngineOptions {
  std::string name = headlessEngine;
  /// Starts the engine.
  std::string command;
  /// These copy files to and from an engine that does not share our file system. Both are set, or neither.
  std::string push;
  std::string pull;
  /// The engine's debug port. Zero: any free one.
  uint16_t port = 0;
  /// After how many frames the engine ends a test. Zero: as in an unmodified engine.
  uint32_t frames = 0;

  /// Whether the tests run behind a bridge, in an engine that does not link the agent.
  [[nodiscard]] bool isBridged() const { return name != headlessEngine; }
  [[nodiscard]] bool isLove() const { return name == loveEngine; }
  /// Whether the flags name one device or one port, so that the default is one player.
  [[nodiscard]] bool suitsOnePlayer() const { return !push.empty() || port != 0; }
  bool operator==(const EngineOptions&) const = default;
};

/// Returns --engine and the --engine-* flags.
Flags engineFlags(EngineOptions& engine);

/// Returns the arguments that give a bridge the same options.
std::vector<std::string> engineArguments(const EngineOptions& engine);

/// Returns a flag from `given` or `settings` that the engine does not support, and why; or two nulls.
std::pair<const char*, const char*> engineObjection(std::string_view engine, const RunSettings& settings,
                                                    const StringMap& given = {});

/// Throws InputError for that objection. `player` is a phrase such as "the player p1".
void requireSupported(std::string_view engine, const RunSettings& settings, const std::string& player);

}  // namespace testd

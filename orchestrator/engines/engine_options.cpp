#include "orchestrator/engines/engine_options.h"

#include <fmt/core.h>

#include "proto/base/error.h"

namespace testd {

Flags engineFlags(EngineOptions& engine) {
  return {flag::choice("--engine", "NAME", engine.name, {headlessEngine, orkigeEngine, loveEngine},
                       "Where the tests run: headless (default), orkige for Orkige's own player, or love"),
          flag::text("--engine-command", "CMD", engine.command,
                     "The command that starts the engine (default $ORKIGE_ENGINE_COMMAND, or love)"),
          flag::text("--engine-push", "CMD", engine.push, "The command that copies files to a device"),
          flag::text("--engine-pull", "CMD", engine.pull, "The command that fetches a file from a device"),
          flag::count("--engine-port", engine.port, 1, UINT16_MAX,
                      "The engine's debug port, for one player (default: any free one)"),
          flag::count("--engine-frames", engine.frames, 600, UINT32_MAX,
                      "The frames that a modified engine gives a test (default 600)")};
}

std::vector<std::string> engineArguments(const EngineOptions& engine) {
  std::vector<std::string> words{"--engine", engine.name, "--engine-command", engine.command};
  if (!engine.push.empty())
    words.insert(words.end(), {"--engine-push", engine.push, "--engine-pull", engine.pull});
  if (engine.port != 0) words.insert(words.end(), {"--engine-port", std::to_string(engine.port)});
  if (engine.frames != 0) words.insert(words.end(), {"--engine-frames", std::to_string(engine.frames)});
  return words;
}

std::pair<const char*, const char*> engineObjection(std::string_view engine, const RunSettings& settings,
                                                    const StringMap& given) {
  for (const Setting& setting : settingsTable()) {
    const std::string& flag = setting.switchedOnBy.empty() ? setting.flag : setting.switchedOnBy;
    for (const UnsupportedSetting& limit : setting.unsupported) {
      if (limit.engine != engine) continue;
      const bool isSet =
          !isDefault(setting, settings) && flagValues(setting, settings) != std::vector{limit.except};
      if (isSet || given.contains(flag)) return {flag.c_str(), limit.reason.c_str()};
    }
  }
  return {};
}

void requireSupported(std::string_view engine, const RunSettings& settings, const std::string& player) {
  const auto [flag, reason] = engineObjection(engine, settings);
  if (flag == nullptr) return;
  throw InputError(fmt::format("{} cannot be used on {}: {}", flag, player, reason),
                   fmt::format("leave out {}, or add --require engine=headless", flag));
}

}  // namespace testd

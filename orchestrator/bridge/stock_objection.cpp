#include "orchestrator/bridge/stock_objection.h"

#include <tuple>

namespace testd {

std::pair<const char*, const char*> stockObjection(const RunSettings& settings, const StringMap& given) {
  const RunSettings usual;
  const std::initializer_list<std::tuple<const char*, bool, const char*>> objections{
      {"--seed", settings.seed != usual.seed, "Orkige's player takes no seed"},
      {"--memory-limit", settings.memoryLimitBytes != usual.memoryLimitBytes,
       "Orkige's player sets no limit on Lua's heap"},
      {"--timeout-grace", settings.graceSeconds != usual.graceSeconds,
       "Orkige's player cannot stop a test, so it is killed at --timeout"},
      {"--smoke", settings.smokeFrames > 0,
       "Orkige's player runs only test files, and ignores script errors"},
      {"--trace", settings.trace == Tracing::all, "Orkige's player cannot record its frames"},
      {"--check-determinism", settings.checkDeterminism, "Orkige's player cannot record its frames"},
      {"--coverage", settings.coverage, "Orkige's player counts no lines"},
      {"--tag", !settings.selection.tags.empty(), "Orkige's player knows no tags"},
      {"--skip-tag", !settings.selection.skipTags.empty(), "Orkige's player knows no tags"}};
  for (const auto& [flag, set, reason] : objections) {
    if (set || given.contains(flag)) return {flag, reason};
  }
  return {};
}

}  // namespace testd

#include "player_agent/engine/world/outcomes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/text.h"
#include "proto/project/project.h"

namespace testd::engine {
namespace {

struct Key {
  std::string_view names;
  /// "store", "ads", or "" for both.
  std::string_view service;
  /// The words that it takes, or one of the forms below.
  std::string_view values;
};

constexpr std::string_view anyText = "any text";
constexpr std::string_view number = "a number";
constexpr std::string_view count = "a whole number up to 100000";
constexpr std::string_view flag = "true false";

constexpr std::array<Key, 12> keys{{
    {"purchaseState", "store", "purchased cancelled declined pending already_owned unavailable failed"},
    {"restoreStoreIds", "store", anyText},
    {"storeInitializeFails productsUnavailable restoreFails", "store", flag},
    {"loadResult loadResult.banner loadResult.interstitial loadResult.rewarded loadResult.app_open", "ads",
     "loaded no_fill error timeout not_initialized consent_missing suppressed busy"},
    {"showResult", "ads", "completed dismissed reward_earned not_ready suppressed error"},
    {"rewardId", "ads", anyText},
    {"rewardAmount", "ads", number},
    {"adInitializeFails bannerInsideSafeArea", "ads", flag},
    {"bannerPosition", "ads", "top bottom"},
    {"bannerWidth bannerHeight", "ads", count},
    {"latencyTicks", "", count},
    {"reason", "", anyText},
}};

const Key& checked(std::string_view name, std::string_view text) {
  const auto* key = std::ranges::find_if(keys, [&](const Key& each) { return hasWord(each.names, name); });
  if (key == keys.end()) {
    std::vector<std::string> known;
    for (const Key& each : keys) {
      for (const std::string_view word : words(each.names)) known.emplace_back(word);
    }
    throw ScriptError(fmt::format("there is no outcome '{}'; {}", name,
                                  didYouMean(name, known, "there are " + join(known, ", "))));
  }
  const int64_t whole = parseInteger(text).value_or(-1);
  const bool isValid = key->values == number  ? parseNumber(text).has_value()
                       : key->values == count ? whole >= 0 && whole <= 100'000
                       : key->values == flag  ? parseBool(text).has_value()
                                              : key->values == anyText || hasWord(key->values, text);
  if (!isValid)
    throw ScriptError(fmt::format("the outcome {} cannot be '{}'; it takes: {}", name, text, key->values));
  return *key;
}

}  // namespace

bool isSimulated(const Manifest& manifest, const std::string& service) {
  return lookup(manifest.settings, service + ".provider") == "simulated";
}

void Outcomes::choose(const Manifest& manifest, const std::string& key, const std::string& text) {
  const std::string_view service = checked(key, text).service;
  const bool ofStore = service != "ads" && isSimulated(manifest, "store");
  const bool ofAds = service != "store" && isSimulated(manifest, "ads");
  if (!ofStore && !ofAds) {
    throw ScriptError(fmt::format("the outcome {} needs the setting {}.provider = simulated in {}", key,
                                  service.empty() ? "store" : service, manifest.file));
  }
  if (ofStore) store[key] = text;
  if (ofAds) ads[key] = text;
}

std::string Outcomes::takeCvar(std::string_view setting) {
  if (setting.empty()) return "";
  const size_t equals = std::min(setting.find('='), setting.size());
  const std::string_view text = setting.substr(std::min(equals + 1, setting.size()));
  try {
    if (checked(setting.substr(0, equals), text).service == "store")
      return fmt::format("{} has no effect on the store; use t.simulate", adsCvar);
  } catch (const ScriptError& error) {
    return error.what();
  }
  ads[std::string(setting.substr(0, equals))] = text;
  return "";
}

}  // namespace testd::engine

#include "player_agent/engine/money/ads.h"

#include "player_agent/engine/money/store.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

constexpr const char* noAds = "the ad surface is not available";

Payload loadResult(const Ads::Placement& placement, const std::string& state, const std::string& reason) {
  return {{{"ready", state == "loaded"},
           {"state", state},
           {"noFill", state == "no_fill"},
           {"suppressed", state == "suppressed"},
           {"format", placement.first},
           {"placement", placement.second},
           {"reason", reason}}};
}

Payload showResult(const Ads::Placement& placement, const std::string& state, const std::string& reason,
                   const std::string& reward = "", double amount = 0) {
  return {{{"rewardEarned", state == "reward_earned"},
           {"state", state},
           {"format", placement.first},
           {"placement", placement.second},
           {"suppressed", state == "suppressed"},
           {"rewardId", reward},
           {"rewardAmount", amount},
           {"reason", reason}}};
}

}  // namespace

// The store must exist, because it delivers the answers.
Ads::Ads(World& home) : Provider(home, "ads", home.outcomes.ads) { home.system<Store>(); }

void Ads::setConsent(bool isGathered) {
  hasConsent_ = isGathered;
  if (isGathered || !std::exchange(isStarted_, false)) return;
  isFullscreen_ = showsBanner_ = false;
  states_.clear();
  dropAnswers();
}

bool Ads::start() {
  isStarted_ = isStarted_ || (hasConsent_ && isSimulated_ && !fails("adInitializeFails"));
  return isStarted_;
}

std::string Ads::state(const Placement& placement) const {
  return states_.contains(placement) ? states_.at(placement) : "idle";
}

std::string Ads::suppression(const std::string& format) {
  const bool applies = format != "rewarded" && world().system<Store>().isAdFree();
  return applies ? "a no-ads entitlement suppresses the " + format + " format" : "";
}

void Ads::load(const Placement& placement, Request request) {
  const auto turnDown = [&](const char* result, const std::string& why) {
    refuse(Turn::load, std::move(request), loadResult(placement, result, why));
  };
  const StringMap busy{{"loading", "a load for this placement is already in flight"},
                       {"ready", "this placement already holds inventory"},
                       {"showing", "this placement is on screen"}};
  if (const std::string why = suppression(placement.first); !why.empty()) return turnDown("suppressed", why);
  if (!hasConsent_) return turnDown("consent_missing", "consent has not been gathered");
  if (!isStarted_) return turnDown("not_initialized", noAds);
  if (const std::string* why = findIn(busy, state(placement))) return turnDown("busy", *why);

  states_[placement] = "loading";
  const StringMap reasons{{"no_fill", "no advert was available for this request"},
                          {"timeout", "the network did not answer in time"}};
  const std::string result = outcome("loadResult." + placement.first, outcome("loadResult", "loaded"));
  const std::string why =
      result == "loaded" ? "" : reasonOr(lookup(reasons, result, "the network reported a failure"));
  answer(std::move(request), [=, this] {
    if (state(placement) == "loading") states_[placement] = result == "loaded" ? "ready" : "failed";
    return loadResult(placement, result, why);
  });
}

void Ads::show(const Placement& placement, Request request) {
  const auto turnDown = [&](const char* result, const std::string& why) {
    refuse(Turn::show, std::move(request), showResult(placement, result, why));
  };
  if (const std::string why = suppression(placement.first); !why.empty()) return turnDown("suppressed", why);
  if (!isStarted_) return turnDown("error", noAds);
  if (isFullscreen_) return turnDown("error", "a fullscreen ad is already showing");
  if (state(placement) != "ready")
    return turnDown("not_ready", "this placement holds no inventory (state: " + state(placement) + ")");

  const std::string result = outcome("showResult", "completed");
  const bool isBanner = placement.first == "banner";
  Payload payload = result == "reward_earned"
                        ? showResult(placement, result, "", outcome("rewardId", "reward"),
                                     parseNumber(outcome("rewardAmount", "1")).value_or(1))
                        : showResult(placement, result,
                                     result == "error" ? reasonOr("the advert could not be presented") : "");
  answer(std::move(request), [=, this] {
    isFullscreen_ = isFullscreen_ && isBanner;
    if (state(placement) == "showing")
      states_[placement] = !isBanner ? "idle" : result == "error" ? "failed" : "showing";
    return payload;
  });
  states_[placement] = "showing";
  isFullscreen_ = !isBanner;
  showsBanner_ = showsBanner_ || (isBanner && result != "error");
}

void Ads::hideBanner() {
  showsBanner_ = false;
  std::erase_if(states_,
                [](const auto& each) { return each.first.first == "banner" && each.second == "showing"; });
}

Vec2 Ads::bannerSize() const {
  const auto pixels = [&](const char* key, const char* usual) {
    return parseNumber(outcome(key, usual)).value_or(0);
  };
  return showsBanner_ ? Vec2(pixels("bannerWidth", "320"), pixels("bannerHeight", "50")) : Vec2(0);
}

}  // namespace testd::engine

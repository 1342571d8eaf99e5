#pragma once

#include <map>

#include "player_agent/engine/money/provider.h"

namespace testd::engine {

/// The ads that a game shows. Unless the manifest asks for the simulated ones, there are none.
class Ads final : public Provider {
 public:
  /// A format, such as "rewarded", and the game's name for the place.
  using Placement = std::pair<std::string, std::string>;

  explicit Ads(World& home);

  /// Whether the player has been asked, whatever the answer was. Without that, the ads stop.
  void setConsent(bool isGathered);
  bool start();
  [[nodiscard]] bool isAvailable() const { return isStarted_; }

  void load(const Placement& placement, Request request);
  void show(const Placement& placement, Request request);
  void hideBanner();
  /// "idle", "loading", "ready", "showing" or "failed".
  [[nodiscard]] std::string state(const Placement& placement) const;

  [[nodiscard]] bool suspendsWorld() const override { return isFullscreen_; }
  [[nodiscard]] bool showsBanner() const { return showsBanner_; }
  [[nodiscard]] Vec2 bannerSize() const;
  [[nodiscard]] std::string bannerPosition() const { return outcome("bannerPosition", "bottom"); }

 private:
  /// Returns why a player who has paid gets no ad of this format, or "".
  std::string suppression(const std::string& format);

  std::map<Placement, std::string> states_;
  bool hasConsent_ = false;
  bool isStarted_ = false;
  bool isFullscreen_ = false;
  bool showsBanner_ = false;
};

}  // namespace testd::engine

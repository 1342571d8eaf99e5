#pragma once

#include <set>

#include "player_agent/agent/host.h"
#include "player_agent/engine/check/names.h"
#include "player_agent/engine/world/runtime.h"

namespace testd::engine::check {

/// Does a check's work in one Lua state. It stands between the engine and the agent, and turns what the
/// engine sees into findings.
class Checker final : public StageObserver, public CallWatcher {
 public:
  /// Both arguments must outlive it.
  Checker(const Names& names, StageObserver& agent) : names_(names), agent_(agent) {}

  /// Throws ScriptError unless the run is a check.
  static Checker& of(Runtime& runtime);

  /// Unless `isFirstScreen`, it returns only what depends on the screen.
  Findings checkFile(Runtime& runtime, const std::string& path, const StringMap& screen, bool isFirstScreen);

  /// These are for a scene that is playing.
  void checkPoses(World& world);
  /// Takes an error that a `pcall` of the game's has caught.
  void noteCaught(std::string_view message);
  Findings endPlay(World& world);

  void called(lua_State* lua, const Binding& binding) override;
  void raised(const Binding& binding, std::string_view message) override;
  void warn(std::string message) override { warnings_.push_back(std::move(message)); }
  void scriptError(const Raised& error, std::string_view context) override;
  void scriptPhase(float dt) override { agent_.scriptPhase(dt); }
  void quit() override { agent_.quit(); }
  void handMoved(bool ticked) override { agent_.handMoved(ticked); }

 private:
  /// Builds the layout in a world of its own, with this atlas unless it names one.
  Findings checkLayout(Runtime& runtime, const std::string& path, const std::string& atlas,
                       const StringMap& screen);
  /// Whether an error looks like that of a scene which expects another to have filled in `shared`.
  [[nodiscard]] bool needsAnEarlierScene(const std::string& message) const;
  /// Drops repeats and the rules that are turned off, and sorts the rest.
  [[nodiscard]] Findings tidy(Findings found) const;

  const Names& names_;
  StageObserver& agent_;
  std::string scene_;
  std::vector<std::string> warnings_;
  std::set<Finding> found_;
  /// The calls that have been checked, so that one in every frame costs little.
  std::set<std::string> seen_;
  std::string lastRaised_;
  bool wasRefused_ = false;
};

}  // namespace testd::engine::check

#pragma once

#include "player_agent/engine/explore/controls.h"
#include "player_agent/engine/explore/observer.h"
#include "player_agent/engine/world/runtime.h"

namespace testd::engine::explore {

/// What the engine keeps for `explore` in one Lua state.
class Scout final : public CallWatcher {
 public:
  /// `infinities` must outlive it.
  explicit Scout(const Infinities& infinities) : observer(infinities) {}

  /// Throws ScriptError unless the run explores.
  static Scout& of(Runtime& runtime) {
    auto* scout = dynamic_cast<Scout*>(runtime.watcher);
    if (scout == nullptr) throw ScriptError("this run does not explore");
    return *scout;
  }

  void called(lua_State* lua, const Binding& binding) override { controls.learnFrom(lua, binding); }
  void raised(const Binding& /*binding*/, std::string_view /*message*/) override {}

  Controls controls;
  Observer observer;
};

}  // namespace testd::engine::explore

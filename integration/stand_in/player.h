#pragma once

#include "integration/stand_in/debug_port.h"
#include "integration/stand_in/folder.h"
#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/chunk_cache.h"
#include "player_agent/lua/ref.h"

namespace testd::stand_in {

/// The headless engine with one Lua state and one world, which last as long as the process. The Lua files of
/// this folder drive it.
class Player final : public StageObserver {
 public:
  /// Throws InputError.
  explicit Player(const Project& project)
      : scripts(std::make_shared<Folder>(project.folder(), "local __standIn <close> = __standIn(_ENV); ")),
        chunks(scripts),
        game(project, {}),
        sandbox(lua_newstate, chunks, size_t{4} << 30),
        runtime(game, sandbox, *this) {}

  static Player& of(engine::Runtime& runtime) { return static_cast<Player&>(runtime.observer()); }

  void scriptPhase(float /*dt*/) override {}
  void scriptError(const Raised& error, std::string_view context) override {
    onError.push(sandbox.lua());
    (void)sandbox.call(engine::push(sandbox.lua(), std::tuple(engine::Text(error.message), context)), 0);
  }
  void quit() override { quitRequested = true; }
  void warn(std::string /*message*/) override {}
  void handMoved(bool /*ticked*/) override {}

  /// The scripts of components are read from here. scripts.lua explains their prefix.
  const std::shared_ptr<const Content> scripts;
  ChunkCache chunks;
  engine::GameData game;
  Sandbox sandbox;
  engine::Runtime runtime;
  DebugPort port;
  /// A Lua function that takes the message and the context of each error that the engine reports.
  Ref onError;
  bool quitRequested = false;
};

/// Pushes the table of the C++ functions that the Lua files use.
void pushNatives(lua_State* lua);

}  // namespace testd::stand_in

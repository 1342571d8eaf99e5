#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

constexpr const char* librariesKey = "testd.libraries";

/// Pushes the table of the libraries that the caller's environment has required.
void pushLibraries(Runtime& runtime, lua_State* lua) {
  if (rawField(lua, LUA_REGISTRYINDEX, librariesKey) == LUA_TNIL) {
    lua_pop(lua, 1);
    pushWeakKeyedTable(lua);
    lua_pushvalue(lua, -1);
    setRawField(lua, LUA_REGISTRYINDEX, librariesKey);
  }
  runtime.pushCallersEnvironment(lua);
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, -3) != LUA_TNIL) return;
  lua_pop(lua, 1);
  lua_newtable(lua);
  lua_pushvalue(lua, -2);
  lua_pushvalue(lua, -2);
  lua_rawset(lua, -5);
}

/// Registers the library table on top of the stack with t.stub, so that a stub reaches every script's copy.
void announceLibrary(Runtime& runtime, lua_State* lua, Text path) {
  runtime.libraryPaths.push(lua);
  lua_pushvalue(lua, -2);
  pushString(lua, path);
  lua_rawset(lua, -3);
  lua_pop(lua, 1);
  if (!runtime.onLibraryLoaded) return;
  runtime.onLibraryLoaded.push(lua);
  lua_pushvalue(lua, -2);
  pushString(lua, path);
  if (const auto raised = runtime.sandbox().call(2, 0)) throw PlacedError(raised->message);
}

Pushed requireLibrary(Call& call, Text name) {
  const std::string path(name);
  Runtime& runtime = call.runtime();
  lua_State* lua = call.lua();
  const auto refusal = [&](const std::string& why) {
    return fmt::format("script.require('{}'): {}", path, why);
  };
  if (path.empty()) throw ScriptError("script.require: the library name is empty");
  if (!isProjectRelative(path))
    throw ScriptError(refusal("not a project-relative path (absolute paths and '..' are refused)"));
  if (!path.ends_with(".lua")) throw ScriptError(refusal("a library must be a '.lua' file"));

  pushLibraries(runtime, lua);
  const int libraries = lua_gettop(lua);
  if (rawField(lua, libraries, path.c_str()) != LUA_TNIL) return {1};

  std::vector<std::string>& loading = runtime.requiring;
  if (const auto first = std::find(loading.begin(), loading.end(), path); first != loading.end()) {
    throw ScriptError(refusal(
        fmt::format("circular library dependency ({} -> {})", join({first, loading.end()}, " -> "), path)));
  }
  runtime.pushEnvironment(runtime.callersScope(lua));
  if (const auto problem = runtime.sandbox().load(path, -1)) {
    const bool missing = !runtime.game().content().exists(path);
    throw ScriptError(
        refusal(*problem + (missing ? " (a library is named by its path from the project's folder)" : "")));
  }
  loading.push_back(path);
  const auto raised = runtime.sandbox().call(0, 1);
  loading.pop_back();
  if (raised) throw ScriptError(refusal(raised->message));
  if (lua_isnil(lua, -1)) lua_pushboolean(lua, 1);
  lua_pushvalue(lua, -1);
  setRawField(lua, libraries, path);
  if (lua_istable(lua, -1)) announceLibrary(runtime, lua, path);
  return {1};
}

}  // namespace

void bindScripting(Api& api) {
  api.table("script", Fidelity::real)
      .function("require(path)", requireLibrary)
      .note("Runs a library once for each environment that asks, and gives its first result.");

  api.type(Script::typeName, Fidelity::real)
      .getter("getScriptFile()", "script")
      .setter("setScriptFile(path)", "script")
      .getter("isScriptEnabled()", "enabled")
      .setter("setScriptEnabled(enabled)", "enabled")
      .method("isScriptStarted()", [](Script& script) { return static_cast<bool>(script.self()); })
      .method("hasScriptError()", [](Script& script) { return !script.error().empty(); })
      .method("getScriptError()", [](Script& script) { return script.error(); })
      .method("reloadScript()", [](Script& script) { script.reload(); })
      .note("Runs `shutdown`; the next update starts the script again.")
      .as(Fidelity::model)
      .method("hotReload()", [](Script& script) { script.hotReload(); })
      .note("Runs a new instance's `init` at once, and then the old one's `shutdown`.")
      .method("hasReloadError()", [](Script&) { return false; })
      .method("getLastReloadError()", [](Script&) { return Text(); });
}

}  // namespace testd::engine

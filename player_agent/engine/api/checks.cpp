#include <fmt/core.h>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/check/checker.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/events.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

using check::Checker;

/// Pushes a list of Finding, as lua_vocab/check.lua defines it.
Pushed pushFindings(lua_State* lua, const check::Findings& findings) {
  Payload list;
  for (const auto& [file, line, problem] : findings) {
    list.fields.push_back(
        {static_cast<int64_t>(list.fields.size()) + 1,
         Payload{{{"name", fmt::format("{} at line {}", problem.rule, line)},
                  {"text", fmt::format("{}:{}: {} [{}]", file, line, problem.message, problem.rule)},
                  {"isError", problem.isError}}}});
  }
  list.push(lua);
  return {1};
}

bool isPlayable(GameData& game, const std::string& path) {
  try {
    if (path.ends_with(".oscene")) game.scene(path);
    return path.ends_with(".oscene");
  } catch (const std::runtime_error&) {
    return false;
  }
}

/// Returns the findings, and whether the file is a scene that can be played.
Pushed checkFile(Runtime& runtime, Text file, Table options, bool isFirstScreen) {
  lua_State* lua = options.lua;
  StringMap screen;
  for (lua_pushnil(lua); lua_next(lua, options.index) != 0; lua_pop(lua, 1))
    screen[plainText(lua, -2)] = plainText(lua, -1);
  pushFindings(lua, Checker::of(runtime).checkFile(runtime, std::string(file), screen, isFirstScreen));
  return {1 + push(lua, isPlayable(runtime.game(), std::string(file)))};
}

}  // namespace

void bindChecks(Api& api) {
  api.forVocabulary()
      .function("checkFile(file, screen, isFirstScreen)", checkFile)
      .function("checkPoses()",
                [](Runtime& runtime) { Checker::of(runtime).checkPoses(runtime.mainWorld()); })
      .function("noteCaught(raised, file?)",
                [](Runtime& runtime, Any raised, std::optional<Text> file) {
                  if (file) Checker::of(runtime).noteCaught(stringAt(raised.lua, raised.index).value_or(""));
                })
      .function("endPlayCheck()", [](Call& call, Runtime& runtime) {
        return pushFindings(call.lua(), Checker::of(runtime).endPlay(runtime.mainWorld()));
      });
}

}  // namespace testd::engine

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>

#include "player_agent/engine/check/files.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/lua/chunk_cache.h"
#include "player_agent/lua/stack.h"
#include "proto/base/limits.h"
#include "proto/project/lua_lexer.h"

namespace testd::engine::check {
namespace {

int lineAt(std::string_view source, std::string_view part) {
  return 1 + static_cast<int>(std::count(source.begin(), part.begin(), '\n'));
}

/// Returns the source with each loop's control variable made constant, as Lua 5.5 has it. No line moves.
std::string withConstantLoopVariables(std::string_view source) {
  std::string result;
  // The variable of each loop whose `do` has not come yet. A `while` has none.
  std::vector<std::string_view> loops;
  const char* copied = source.data();
  LuaLexer lexer(source);
  for (LuaToken token = lexer.next(); token.kind != LuaToken::Kind::end; token = lexer.next()) {
    if (token.is("for") || token.is("while")) loops.push_back(token.is("for") ? lexer.next().text : "");
    if (!token.is("do") || loops.empty()) continue;
    result.append(std::exchange(copied, token.text.end()), token.text.end());
    if (!loops.back().empty()) result += fmt::format(" local {0} <const> = {0};", loops.back());
    loops.pop_back();
  }
  return result.append(copied, source.end());
}

}  // namespace

Findings checkLiterals(const Names& names, const std::string& path, std::string_view source) {
  Findings found;
  for (const Literal& literal : literalsOf(source)) {
    const std::string_view callee = literal.callee;
    if (callee.find('.') == std::string_view::npos &&
        names.isOwnFunction(callee.substr(callee.starts_with(':') ? 1 : 0)))
      continue;
    for (const NamedArgument& argument : namedArgumentsOf(callee)) {
      if (argument.index != literal.index) continue;
      if (auto problem = names.resolve(argument.kind, literal.text, literal.next.value_or("")))
        found.push_back({path, lineAt(source, literal.text), std::move(*problem)});
    }
  }
  return found;
}

Findings checkScript(const Names& names, lua_State* lua, const std::string& path) {
  const Content& content = names.game.content();
  const FileRead file = content.read(path, limits::scriptBytes);
  Findings found = checkLiterals(names, path, file.bytes);
  if (file.bytes.starts_with('#') || file.bytes.starts_with("\xEF\xBB\xBF"))
    found.push_back(
        {path, 1, {"lua", "Orkige cannot load a script that starts with a byte order mark or with #!"}});

  const int top = lua_gettop(lua);
  ChunkCache chunks({std::shared_ptr<void>(), &content});
  const std::string strict = withConstantLoopVariables(content.readText(path, limits::scriptBytes).bytes);
  if (const auto problem = chunks.load(lua, path, nullptr)) {
    // What only Lua 5.5 accepts is right for Orkige, and only keeps the rest from being checked.
    found.push_back(
        Finding::from(path, {"lua", *problem, problem->find("needs Lua 5.5") == std::string::npos}));
  } else if (const auto refusal = chunks.load(lua, path, &strict);
             refusal && refusal->find("const variable") != std::string::npos) {
    Finding& finding = found.emplace_back(Finding::from(path, {"lua", *refusal}));
    finding.problem.message =
        "Lua 5.5 forbids assigning to a loop's control variable, so Orkige cannot load this script; copy it "
        "to a local first";
  }
  lua_settop(lua, top);
  return found;
}

}  // namespace testd::engine::check

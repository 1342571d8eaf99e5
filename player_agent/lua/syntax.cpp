#include "player_agent/lua/syntax.h"

#include <lua.hpp>

#include <cstdlib>
#include <memory>
#include <utility>

#include "proto/base/text.h"
#include "proto/project/lua_lexer.h"

namespace testd {

const char* lua55SyntaxAt(std::string_view source, size_t line) {
  const std::vector<std::string_view> lines = split(source, '\n');
  if (line == 0 || line > lines.size()) return nullptr;
  LuaLexer lexer(lines[line - 1]);
  LuaToken before;
  for (LuaToken first = lexer.next(), second; first.kind != LuaToken::Kind::end;
       before = std::exchange(first, second)) {
    second = lexer.next();
    const bool namesNext = second.kind == LuaToken::Kind::word;
    if (first.is("global") && (namesNext || second.is("<") || second.is("*")))
      return "a `global` declaration";
    if (first.is("local") && second.is("<")) return "an attribute before the names";
    if (before.is("..") && first.is(".") && namesNext && !second.is("end")) return "a name for `...`";
  }
  return nullptr;
}

bool hasSyntaxError(std::string_view source) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  if (luaL_loadbufferx(lua.get(), source.data(), source.size(), "=", "t") != LUA_ERRSYNTAX) return false;
  // The chunk has no name, so the message starts with ":LINE:".
  const size_t line = std::strtoul(lua_tostring(lua.get(), -1) + 1, nullptr, 10);
  return lua55SyntaxAt(source, line) == nullptr;
}

}  // namespace testd

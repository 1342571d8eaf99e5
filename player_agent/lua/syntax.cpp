#include "player_agent/lua/syntax.h"

#include <lua.hpp>

#include <cstdlib>
#include <memory>

#include "proto/base/text.h"

namespace testd {
namespace {

bool mayNeedLua55(std::string_view line) {
  return line.find("global") != line.npos || line.find("...") != line.npos;
}

}  // namespace

bool hasSyntaxError(std::string_view source) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  if (luaL_loadbufferx(lua.get(), source.data(), source.size(), "=", "t") != LUA_ERRSYNTAX) return false;
  // The chunk has no name, so the message starts with ":LINE:".
  const size_t line = std::strtoul(lua_tostring(lua.get(), -1) + 1, nullptr, 10);
  const std::vector<std::string_view> lines = split(source, '\n');
  return line == 0 || line > lines.size() || !mayNeedLua55(lines[line - 1]);
}

}  // namespace testd

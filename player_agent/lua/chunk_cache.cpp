#include "player_agent/lua/chunk_cache.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <cstdlib>

#include "player_agent/lua/memory_meter.h"
#include "player_agent/lua/stack.h"
#include "player_agent/lua/syntax.h"
#include "proto/base/limits.h"
#include "proto/project/content.h"

namespace testd {
namespace {

constexpr size_t maxCachedBytes = 32 * limits::mib;

}  // namespace

std::optional<std::string> ChunkCache::load(lua_State* lua, const std::string& path,
                                            const std::string* source) {
  const Unmetered unmetered;
  const std::string name = "@" + path;
  const auto cached = bytecode_.find(path);
  int status = LUA_OK;
  if (source != nullptr) {
    status = luaL_loadbufferx(lua, source->data(), source->size(), name.c_str(), "t");
  } else if (cached != bytecode_.end() && !cached->second.empty()) {
    status = luaL_loadbufferx(lua, cached->second.data(), cached->second.size(), name.c_str(), "b");
  } else {
    FileRead file = content_->readText(path, limits::scriptBytes);
    if (!file) return fmt::format("script file '{}' {}", path, file.problem);
    if (file.bytes.starts_with(LUA_SIGNATURE[0]))
      return path + ":1: starts with ESC, as compiled Lua does; only source text is loaded";
    if (file.bytes.starts_with('#')) file.bytes.insert(0, "--");
    // Load text only: Lua does not verify bytecode, and a crafted chunk could escape the sandbox.
    status = luaL_loadbufferx(lua, file.bytes.data(), file.bytes.size(), name.c_str(), "t");
    // Most test files are loaded only once, so the first load only leaves a mark.
    if (status == LUA_OK && (!path.ends_with(".test.lua") || !bytecode_.try_emplace(path).second)) {
      if (bytes_ > maxCachedBytes) {
        bytecode_.clear();
        bytes_ = 0;
      }
      bytes_ += (bytecode_[path] = dumpFunction(lua, false)).size();
    }
  }
  if (status == LUA_OK) return std::nullopt;

  std::string message = withWholePath(plainText(lua, -1), path);
  lua_pop(lua, 1);
  if (!message.starts_with(path + ":")) return path + ": " + message;
  const size_t line = std::strtoul(message.c_str() + path.size() + 1, nullptr, 10);
  const std::string text = source != nullptr ? *source : content_->readText(path, limits::scriptBytes).bytes;
  if (const char* syntax = lua55SyntaxAt(text, line)) {
    message += fmt::format(
        " ({} needs Lua 5.5, and the headless engine has Lua 5.4; do without it, or use --engine orkige)",
        syntax);
  }
  return message;
}

std::string dumpFunction(lua_State* lua, bool strip) {
  std::string bytecode;
  const auto append = [](lua_State*, const void* bytes, size_t size, void* out) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(bytes), size);
    return 0;
  };
  lua_dump(lua, append, &bytecode, strip ? 1 : 0);
  return bytecode;
}

std::string withWholePath(std::string message, std::string_view path) {
  constexpr size_t keptBytes = LUA_IDSIZE - sizeof("...");
  if (path.size() < LUA_IDSIZE) return message;
  const std::string shortened = "..." + std::string(path.substr(path.size() - keptBytes));
  if (message.starts_with(shortened)) message.replace(0, shortened.size(), path);
  return message;
}

}  // namespace testd

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

template <class T>
T savedOr(World& world, Text key, std::optional<T> fallback) {
  const T* value = std::get_if<T>(findIn(world.saved, key));
  return value != nullptr ? *value : fallback.value_or(T());
}

std::string savedText(World& world, Text key, std::optional<Text> fallback) {
  const Saved* value = findIn(world.saved, key);
  return value != nullptr ? textOf(*value) : std::string(fallback.value_or(""));
}

void save(Call& call, World& world, Text key, Any value) {
  if (value.type() != LUA_TNUMBER && value.type() != LUA_TBOOLEAN && value.type() != LUA_TSTRING)
    return call.warn("the value should be a number, a boolean or a string, so Orkige saves nothing");
  Saved& slot = world.saved[std::string(key)];
  if (value.type() == LUA_TNUMBER) slot = lua_tonumber(value.lua, value.index);
  if (value.type() == LUA_TBOOLEAN) slot = lua_toboolean(value.lua, value.index) != 0;
  if (value.type() == LUA_TSTRING) slot = plainText(value.lua, value.index);
}

/// Orkige keeps a cvar as text, and reads its other forms from that.
std::optional<std::string> cvarText(World& world, Text name) {
  const Saved* value = world.cvars.including(name).find(name);
  if (value == nullptr) return std::nullopt;
  const double* number = std::get_if<double>(value);
  return number != nullptr ? fmt::format("{:.9g}", *number) : textOf(*value);
}

float cvarNumber(World& world, Text name, std::optional<float> fallback) {
  const Saved* value = world.cvars.including(name).find(name);
  if (value == nullptr) return fallback.value_or(0);
  const double* number = std::get_if<double>(value);
  return number != nullptr ? static_cast<float>(*number) : std::strtof(textOf(*value).c_str(), nullptr);
}

bool cvarBool(World& world, Text name, std::optional<double> fallback) {
  const auto text = cvarText(world, name);
  return text ? parseBool(*text).value_or(false) : fallback.value_or(0) != 0;
}

bool setCvar(Call& call, World& world, Text name, Text text) {
  if (!world.cvars.including(name).set(name, text)) return false;
  if (name != adsCvar) return true;
  if (const std::string problem = world.outcomes.takeCvar(text); !problem.empty()) call.warn(problem);
  return true;
}

void setState(World& world, Text state) {
  const std::string old = std::exchange(world.gameState, std::string(state));
  world.events.emit("game.stateChanged", {{{"old", old}, {"new", world.gameState}}});
}

}  // namespace

bool flushSave(World& world) {
  world.flushed = world.saved;
  return true;
}

void bindState(Api& api) {
  api.table("save", Fidelity::real)
      .note("Each world starts with nothing saved, but for what the test's `save` option gives it.")
      .function("set(key, value)", save)
      .function("getNumber(key, default?)", savedOr<double>)
      .function("getBool(key, default?)", savedOr<bool>)
      .function("getString(key, default?)", savedText)
      .function("get(key, default?)", savedText)
      .function("has(key)", [](World& world, Text key) { return world.saved.contains(key); })
      .function("remove(key)", [](World& world, Text key) { world.saved.erase(std::string(key)); })
      .as(Fidelity::model)
      .function("flush()", flushSave)
      .note("No file is written, but only what has been flushed survives `t.restart`.");

  api.table("cvar", Fidelity::real)
      .function("registerNumber(name, default)",
                [](World& world, Text name, float value) {
                  world.cvars.including(name).define(name, std::isfinite(value) ? value : 0.0);
                })
      .function("registerString(name, default)",
                [](World& world, Text name, Text value) {
                  world.cvars.including(name).define(name, std::string(value));
                })
      .function("getNumber(name, default?)", cvarNumber)
      .function("getBool(name, numericDefault?)", cvarBool)
      .function("get(name)", [](World& world, Text name) { return cvarText(world, name).value_or(""); })
      .function("exists(name)",
                [](World& world, Text name) { return world.cvars.including(name).find(name) != nullptr; })
      .function("set(name, text)", setCvar);

  api.table("game", Fidelity::real)
      .function("getState()", [](World& world) { return world.gameState; })
      .function("setState(state)", setState)
      .note("Always emits `game.stateChanged` with `old` and `new`.");
}

}  // namespace testd::engine

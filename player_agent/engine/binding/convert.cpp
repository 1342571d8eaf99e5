#include "player_agent/engine/binding/convert.h"

#include <fmt/core.h>

#include <cmath>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/overloaded.h"

namespace testd::engine {
namespace {

/// Reads up to four numbers of an array over the defaults in `parts`. Fails with fewer than `least`.
std::optional<Colour> numbersAt(lua_State* lua, int index, int least, Colour parts) {
  if (!lua_istable(lua, index)) return std::nullopt;
  int found = 0;
  for (; found < 4 && lua_rawgeti(lua, index, found + 1) == LUA_TNUMBER; ++found) {
    parts[found] = static_cast<float>(lua_tonumber(lua, -1));
    lua_pop(lua, 1);
  }
  if (found < 4) lua_pop(lua, 1);
  return found >= least ? std::optional(parts) : std::nullopt;
}

}  // namespace

Runtime& Call::runtime() const { return Runtime::of(lua_); }
Caller Call::caller() const { return runtime().caller(lua_); }
World& Call::world() const { return runtime().callersWorld(lua_); }

bool Call::skipNil() {
  if (!lua_isnoneornil(lua_, next_) || (next_ == 1 && binding_.takesSelf())) return false;
  ++next_;
  return true;
}

Any Call::ofType(int type) {
  const Any argument = any();
  if (argument.type() != type) refuse(lua_typename(lua_, type));
  return argument;
}

bool Call::skipUnless(int type) {
  if (skipNil()) return true;
  if (lua_type(lua_, next_) == type) return false;
  ++next_;
  doubt(lua_typename(lua_, type), "ignores it");
  return true;
}

int Call::integer() {
  const double given = number();
  if (given != std::round(given) && !binding_.strict) doubt("whole number", "rounds it");
  return toInt(binding_.strict ? given : std::round(given));
}

bool Call::boolean() {
  const int type = lua_type(lua_, next_++);
  if (type != LUA_TBOOLEAN && type != LUA_TNIL)
    doubt("boolean", type == LUA_TNONE ? "takes false" : "takes it as true");
  return lua_toboolean(lua_, next_ - 1) != 0;
}

Text Call::text() {
  const int type = lua_type(lua_, next_++);
  if (type != LUA_TSTRING) doubt("string", type == LUA_TNUMBER ? "converts it" : "takes it as empty");
  // This replaces the number on the stack with its text.
  if (type == LUA_TNUMBER) lua_tolstring(lua_, next_ - 1, nullptr);
  return stringAt(lua_, next_ - 1).value_or("");
}

Callback Call::callback() {
  if (lua_isfunction(lua_, next_++)) return {Ref(lua_, next_ - 1)};
  doubt("function", "does nothing");
  return {};
}

Exposed& Call::handle() {
  const bool isSelf = next_ == 1 && binding_.takesSelf();
  Exposed* object = Exposed::at(lua_, next_++);
  if (object == nullptr || (isSelf && object->luaType() != binding_.section->name)) {
    refuse(isSelf ? binding_.section->name : "handle");
  }
  if (!object->alive()) throw ScriptError(object->deadText());
  return *object;
}

void Call::refuse(std::string_view expected) const {
  const int index = next_ - 1;
  const std::string got = typeNameAt(lua_, index);
  if (index == 1 && binding_.takesSelf())
    fail(fmt::format("call it on a {} with ':', not on {}", expected, got));
  fail(fmt::format("argument {} must be a {}, got {}", lastPosition(), expected, got));
}

int Call::lastPosition() const {
  return next_ - 1 - (binding_.takesSelf() || binding_.form == Binding::Form::constructor ? 1 : 0);
}

void Call::doubt(std::string_view expected, std::string_view outcome) const {
  // Orkige chooses a constructor by the number of its arguments.
  if (binding_.strict || (binding_.form == Binding::Form::constructor && lua_isnone(lua_, next_ - 1)))
    refuse(expected);
  const std::string got = lua_type(lua_, next_ - 1) == LUA_TNUMBER
                              ? "the number " + plainText(lua_, next_ - 1)
                              : typeNameAt(lua_, next_ - 1);
  warn(fmt::format("argument {} should be a {}, got {}; Orkige {}", lastPosition(), expected, got, outcome));
}

void Call::warn(std::string_view problem) const {
  runtime().observer().warn(fmt::format("{}{}: {}", currentLine(lua_).prefix(), binding_.title(), problem));
}

void Call::fail(const std::string& problem) const { throw ScriptError(binding_.title() + ": " + problem); }

int push(lua_State* lua, Text text) {
  pushString(lua, text);
  return 1;
}

int push(lua_State* lua, Exposed* object) {
  if (object != nullptr) {
    object->pushHandle(lua);
  } else {
    lua_pushnil(lua);
  }
  return 1;
}

int pushValue(lua_State* lua, const Value& value) {
  return std::visit(Overloaded{[&](const Colour& c) {
                                 return push(lua, std::vector{c.r, c.g, c.b, c.a});
                               },
                               [&](const auto& other) { return push(lua, other); }},
                    value);
}

std::optional<Value> valueAt(lua_State* lua, int index, Kind kind) {
  index = lua_absindex(lua, index);
  switch (kind) {
    case Kind::integer:
      if (lua_type(lua, index) == LUA_TNUMBER) return toInt(lua_tonumber(lua, index));
      break;
    case Kind::number:
      if (lua_type(lua, index) == LUA_TNUMBER) return lua_tonumber(lua, index);
      break;
    case Kind::boolean:
      if (lua_isboolean(lua, index)) return lua_toboolean(lua, index) != 0;
      break;
    case Kind::text:
    case Kind::asset:
      if (const auto text = stringAt(lua, index)) return std::string(*text);
      break;
    case Kind::vector:
      if (const Vec3* vector = userdataAt<Vec3>(lua, index)) return *vector;
      if (const auto parts = numbersAt(lua, index, 3, Colour(0))) return Vec3(*parts);
      break;
    case Kind::quaternion:
      if (const Quat* quaternion = userdataAt<Quat>(lua, index)) return *quaternion;
      if (const auto q = numbersAt(lua, index, 4, Colour(0))) return Quat((*q)[0], (*q)[1], (*q)[2], (*q)[3]);
      break;
    case Kind::colour:
      if (const auto parts = numbersAt(lua, index, 3, Colour(1))) return *parts;
      break;
  }
  return std::nullopt;
}

std::optional<std::string> mathText(lua_State* lua, int index) {
  if (const auto* v = userdataAt<Vec2>(lua, index)) return fmt::format("Vector2({}, {})", v->x, v->y);
  if (const auto* v = userdataAt<Vec3>(lua, index))
    return fmt::format("Vector3({}, {}, {})", v->x, v->y, v->z);
  if (const auto* q = userdataAt<Quat>(lua, index))
    return fmt::format("Quaternion({}, {}, {}, {})", q->w, q->x, q->y, q->z);
  return std::nullopt;
}

std::string typeNameAt(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA || luaL_getmetafield(lua, index, "__name") == LUA_TNIL) {
    return luaL_typename(lua, index);
  }
  std::string name = plainText(lua, -1);
  lua_pop(lua, 1);
  return name;
}

}  // namespace testd::engine

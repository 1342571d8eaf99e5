#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

// Scripts read vector components very often, so these functions use Lua's API directly, without the usual
// conversions. They hold nothing with a destructor, so they may raise.

/// Returns the component of the value at index 1 that the key at index 2 names, or null.
template <class T>
float* partAt(lua_State* lua) {
  T* value = userdataAt<T>(lua, 1);
  const auto key = stringAt(lua, 2);
  if (value == nullptr || !key || key->size() != 1) return nullptr;
  if (key->front() == 'x') return &value->x;
  if (key->front() == 'y') return &value->y;
  if constexpr (T::length() > 2) {
    if (key->front() == 'z') return &value->z;
  }
  if constexpr (T::length() > 3) {
    if (key->front() == 'w') return &value->w;
  }
  return nullptr;
}

/// Upvalue: the type's methods.
template <class T>
int index(lua_State* lua) {
  if (const float* part = partAt<T>(lua)) {
    lua_pushnumber(lua, *part);
  } else {
    lua_rawget(lua, lua_upvalueindex(1));
  }
  return 1;
}

int warnOfPart(lua_State* lua) {
  if (Sandbox::of(lua).hostData == nullptr) return 0;
  Runtime::of(lua).observer().warn(
      fmt::format("{}a part of a {} should be a number, got {}; Orkige converts it",
                  currentLine(lua).prefix(), typeNameAt(lua, 1), typeNameAt(lua, 3)));
  return 0;
}

template <class T>
int assign(lua_State* lua) {
  float* part = partAt<T>(lua);
  const char* type = UserdataOf<T>::name.data();
  if (part == nullptr)
    return luaL_error(lua, "a %s has no field '%s' to set", type, luaL_tolstring(lua, 2, nullptr));
  *part = static_cast<float>(lua_tonumber(lua, 3));
  return lua_type(lua, 3) == LUA_TNUMBER ? 0 : Sandbox::native(lua, warnOfPart);
}

/// As in Orkige, one vector is less than another if each of its parts is.
template <class T>
int less(lua_State* lua) {
  const T* a = userdataAt<T>(lua, 1);
  const T* b = userdataAt<T>(lua, 2);
  return push(lua, a != nullptr && b != nullptr && glm::all(glm::lessThan(*a, *b)));
}

/// Without this, Lua 5.4 would answer `<=` through `<`, which Orkige's Lua does not do.
int refuseLessOrEqual(lua_State* lua) {
  return luaL_error(lua, "attempt to compare two vectors with <= or >=");
}

template <class T>
int equal(lua_State* lua) {
  const T* a = userdataAt<T>(lua, 1);
  const T* b = userdataAt<T>(lua, 2);
  return push(lua, a != nullptr && b != nullptr && *a == *b);
}

int toText(lua_State* lua) { return push(lua, mathText(lua, 1).value_or("")); }

template <class T>
void asValueType(lua_State* lua) {
  const auto set = [&](const char* event, lua_CFunction function, int upvalues = 0) {
    lua_pushcclosure(lua, function, upvalues);
    setRawField(lua, -2, event);
  };
  pushMethods(lua, *luaApi().find(UserdataOf<T>::name));
  set("__index", index<T>, 1);
  set("__newindex", assign<T>);
  set("__eq", equal<T>);
  if constexpr (T::length() < 4) {
    set("__lt", less<T>);
    set("__le", refuseLessOrEqual);
  }
  set("__tostring", nativeFunction<toText>);
  // Without a finalizer, these values are much cheaper to collect.
  lua_pushnil(lua);
  setRawField(lua, -2, "__gc");
}

template <class T>
Section& valueType(Api& api) {
  Section& type = api.type(UserdataOf<T>::name, Fidelity::real);
  type.customise = asValueType<T>;
  return type;
}

}  // namespace

void bindMath(Api& api) {
  valueType<Vec3>(api)
      .withNumberFields("x y z")
      .note(
          "Fields `x`, `y` and `z` are 32-bit and writable. `==` and `<` go by them; there are no arithmetic "
          "operators.")
      .constructor("(x, y, z)", [](float x, float y, float z) { return Vec3(x, y, z); })
      .method("length()", [](Vec3 v) { return glm::length(v); })
      .method("distance(other)", [](Vec3 a, Vec3 b) { return glm::distance(a, b); })
      .method("squaredDistance(other)", [](Vec3 a, Vec3 b) { return glm::dot(a - b, a - b); })
      .method("dotProduct(other)", [](Vec3 a, Vec3 b) { return glm::dot(a, b); })
      .method("crossProduct(other)", [](Vec3 a, Vec3 b) { return glm::cross(a, b); })
      .method("normalisedCopy()", [](Vec3 v) { return glm::length(v) > 0 ? v / glm::length(v) : v; });
  valueType<Vec2>(api)
      .withNumberFields("x y")
      .note("Fields `x` and `y`, as a Vector3 has them.")
      .constructor("(x, y)", [](float x, float y) { return Vec2(x, y); });
  valueType<Quat>(api)
      .withNumberFields("w x y z")
      .note("Fields `w`, `x`, `y` and `z`, as a Vector3 has them.")
      .constructor("(w, x, y, z)", [](float w, float x, float y, float z) { return Quat(w, x, y, z); });
}

}  // namespace testd::engine

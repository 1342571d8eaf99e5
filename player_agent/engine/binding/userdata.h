#pragma once

#include <lua.hpp>

#include <cstdint>
#include <new>
#include <string_view>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/math.h"

/// The engine's userdata types. Each block starts with a type tag, so checking a type needs no metatable
/// lookup.
namespace testd::engine {

/// The result of PhysicsWorld:castRayHit.
struct RayHit {
  bool hit = false;
  Vec3 position{0};
  uint32_t bodyId = 0xFFFFFFFF;
};

template <class T>
struct UserdataOf;

#define TESTD_USERDATA(Type, Tag, Name)            \
  template <>                                      \
  struct UserdataOf<Type> {                        \
    static constexpr uint64_t tag = Tag;           \
    static constexpr std::string_view name = Name; \
  }
TESTD_USERDATA(std::shared_ptr<Exposed>, 0x4F524B00, "handle");
/// An alias points into the handle that is its user value, so it needs no finalizer of its own.
TESTD_USERDATA(const std::shared_ptr<Exposed>*, 0x4F524B05, "handle");
TESTD_USERDATA(Vec2, 0x4F524B01, "Vector2");
TESTD_USERDATA(Vec3, 0x4F524B02, "Vector3");
TESTD_USERDATA(Quat, 0x4F524B03, "Quaternion");
TESTD_USERDATA(RayHit, 0x4F524B04, "RayHit");
#undef TESTD_USERDATA

template <class T>
struct Userdata {
  uint64_t tag;
  T value;
};

/// Returns null unless the value at `index` is a userdata that holds a T.
template <class T>
T* userdataAt(lua_State* lua, int index) {
  if (lua_type(lua, index) != LUA_TUSERDATA || lua_rawlen(lua, index) != sizeof(Userdata<T>)) return nullptr;
  auto* block = static_cast<Userdata<T>*>(lua_touserdata(lua, index));
  return block->tag == UserdataOf<T>::tag ? &block->value : nullptr;
}

/// Pushes the metatable of a type in the API table, which is made the first time that a state needs it.
/// `type` must point into storage that lasts for the whole process.
void pushMetatable(lua_State* lua, std::string_view type);

/// Like `pushMetatable`, for the aliases of that type's handles.
void pushAliasMetatable(lua_State* lua, std::string_view type);

template <class T>
void pushUserdata(lua_State* lua, T value, std::string_view type = UserdataOf<T>::name) {
  new (lua_newuserdatauv(lua, sizeof(Userdata<T>), 0)) Userdata<T>{UserdataOf<T>::tag, std::move(value)};
  pushMetatable(lua, type);
  lua_setmetatable(lua, -2);
}

}  // namespace testd::engine

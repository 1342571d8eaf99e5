#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "player_agent/lua/ref.h"

namespace testd::engine {

class World;

/// Anything that Lua can hold a handle to. It must be owned by a shared_ptr.
///
/// A handle shares ownership, so it never dangles. When the object leaves its world it is retired. From then
/// on its Lua methods raise an error, and the engine calls only `luaType` and `deadText` on it.
class Exposed : public std::enable_shared_from_this<Exposed> {
 public:
  Exposed() = default;
  Exposed(const Exposed&) = delete;
  Exposed& operator=(const Exposed&) = delete;
  virtual ~Exposed() = default;

  /// Its type's name in the API table, which decides its methods.
  [[nodiscard]] virtual std::string_view luaType() const = 0;

  /// The error message for using a handle after the object has been retired.
  [[nodiscard]] virtual std::string deadText() const;

  /// If true, the object keeps its single handle alive until it is retired. If false, Lua may hold the last
  /// reference.
  [[nodiscard]] virtual bool keepsHandle() const { return true; }

  /// If true, scripts get a new alias of the handle each time, so that no two are equal, as in Orkige.
  [[nodiscard]] virtual bool hasAliases() const { return false; }

  [[nodiscard]] bool alive() const { return alive_; }
  void retire() {
    alive_ = false;
    handle_ = {};
  }

  void pushHandle(lua_State* lua);

  /// Returns the object, alive or retired, behind the handle at `index`, or null for any other value.
  static Exposed* at(lua_State* lua, int index);

  /// A handle's __gc.
  static int collect(lua_State* lua);

 private:
  void pushOwningHandle(lua_State* lua);

  bool alive_ = true;
  Ref handle_;
};

/// A part of a world that scripts reach as `Type.getSingleton()`. It is retired with its world.
class Singleton : public Exposed {
 public:
  explicit Singleton(World& world) : world_(world) {}
  [[nodiscard]] World& world() const { return world_; }

 private:
  World& world_;
};

}  // namespace testd::engine

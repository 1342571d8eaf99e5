#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "player_agent/lua/ref.h"

namespace testd::engine {

class World;

/// Anything that Lua can hold a handle to. It must be owned by a shared_ptr.
///
/// A handle shares ownership, so it never dangles. When the thing leaves its world it is retired: from then
/// on each of its methods raises, and nothing but `luaType` and `deadText` is asked of it.
class Exposed : public std::enable_shared_from_this<Exposed> {
 public:
  Exposed() = default;
  Exposed(const Exposed&) = delete;
  Exposed& operator=(const Exposed&) = delete;
  virtual ~Exposed() = default;

  /// Its type's name in the API table, which decides its methods.
  [[nodiscard]] virtual std::string_view luaType() const = 0;

  /// What using a handle to it raises once it is retired.
  [[nodiscard]] virtual std::string deadText() const;

  /// If true, it keeps its one handle alive until it is retired, so that handles compare equal and can be
  /// keys. If false, Lua may hold the last reference.
  [[nodiscard]] virtual bool keepsHandle() const { return true; }

  [[nodiscard]] bool alive() const { return alive_; }
  void retire() {
    alive_ = false;
    handle_ = {};
  }

  void pushHandle(lua_State* lua);

  /// What the value at `index` is a handle to, alive or not; null if it is no handle.
  static Exposed* at(lua_State* lua, int index);

  /// A handle's __gc.
  static int collect(lua_State* lua);

 private:
  bool alive_ = true;
  Ref handle_;
};

/// A part of a world that scripts reach as `Type.getSingleton()`. It retires with its world.
class Singleton : public Exposed {
 public:
  explicit Singleton(World& world) : world_(world) {}
  [[nodiscard]] World& world() const { return world_; }

 private:
  World& world_;
};

}  // namespace testd::engine

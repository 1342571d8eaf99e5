#pragma once

#include <memory>

#include "player_agent/engine/world/world.h"

namespace testd::engine::gui {

class Manager;

/// A world's GUI: at most one manager, which Lua owns. It is also the handle that `GuiFactory()` gives.
///
/// The manager's handle is pinned except during `collect`. So a manager that scripts no longer reference is
/// destroyed there, at a deterministic point, and not whenever Lua's collector happens to run.
class Gui final : public System {
 public:
  using System::System;

  /// Returns the world's manager, or null. Keep the pointer across any call that may run a script.
  static std::shared_ptr<Manager> managerOf(const World& world);

  /// Throws ScriptError if scripts still hold an earlier manager.
  void createManager(std::string atlas);
  /// Pushes the manager's one handle, or nil.
  void pushManager(lua_State* lua) const { handle_.push(lua); }

  void beginFrame() override;
  void present(double delta) override;
  void keyPressed(int code) override;
  void pointed(Phase phase, Vec2 point) override;
  void typed(std::string_view text) override;
  void objectsRemoved() override { collect(); }
  void release() override;

  [[nodiscard]] std::string_view luaType() const override { return "GuiFactory"; }

 private:
  /// Runs a full collection, and closes the manager unless a script still holds it.
  void collect();
  /// Runs `step` on the manager, if there is one. An error counts against the running test.
  template <class Step>
  void drive(Step step);

  std::shared_ptr<Manager> manager_;
  Ref handle_;
};

}  // namespace testd::engine::gui

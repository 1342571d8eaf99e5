#pragma once

#include <cstdint>
#include <string>

#include "player_agent/lua/ref.h"
#include "player_agent/lua/sandbox.h"

namespace testd {

/// A Lua function that runs across frames, and suspends itself with `wait`, `waitFrames` or `waitUntil`. A
/// play-mode test's body is a task, and so is a function that `script.async` starts.
class Task {
 public:
  enum class State {
    waiting,
    returned,
    raised,
    /// The condition of a waitUntil raised an error.
    conditionRaised,
    /// A waitUntil reached its limit.
    gaveUp,
  };

  /// Takes a function and `arguments` values above it off the stack. Nothing runs before `step`.
  Task(Sandbox& sandbox, int arguments);

  /// Advances the task by a frame of `dt` seconds. Do not call this again after the task has ended.
  State step(float dt);

  /// The error, once the task has ended other than by returning.
  [[nodiscard]] const Raised& error() const { return error_; }

  /// Whether the task has returned, with `false` as its first result.
  [[nodiscard]] bool returnedFalse() const { return returnedFalse_; }

  /// Returns `text` as an error at the line where the task is waiting.
  [[nodiscard]] Raised errorAtWait(const std::string& text) const;

  /// Returns the line of `file` at which the task is waiting, or zero if `file` is not on its call stack.
  [[nodiscard]] int lineIn(std::string_view file) const;

  /// The condition that the task is waiting for, or null.
  [[nodiscard]] const Ref* condition() const { return wait_ == Wait::until ? &condition_ : nullptr; }

  /// Sets `wait`, `waitFrames` and `waitUntil` in the table on top of the stack.
  static void addWaits(lua_State* lua);

  enum class Wait : uint8_t { none, seconds, frames, until };

 private:
  State resume();
  State askCondition();

  Sandbox& sandbox_;
  lua_State* thread_;
  Ref anchor_;
  int arguments_;

  bool returnedFalse_ = false;
  Wait wait_ = Wait::none;
  float seconds_ = 0;
  /// Frames left to wait; for a waitUntil, its limit.
  int64_t frames_ = 0;
  int64_t asked_ = 0;
  Ref condition_;
  std::string note_;
  Raised error_;
};

/// Call this last in a lua_CFunction. It calls the function at index 1 with the values above it, and returns
/// all results. That function may wait or raise, so the caller must hold nothing with a destructor.
int forwardCall(lua_State* lua);

}  // namespace testd

#pragma once

#include <optional>

#include "player_agent/engine/world/job.h"
#include "player_agent/lua/task.h"

namespace testd::engine {

/// The job that `script.async` starts.
class ScriptTask final : public Job {
 public:
  ScriptTask(const Caller& caller, const Ref& body);

  /// Advances the task, in step 4 of World::tick.
  void step(World& world, float dt);

  void release() override { task_.reset(); }
  [[nodiscard]] std::string_view luaType() const override { return "TaskHandle"; }

 private:
  std::optional<Task> task_;
};

/// The job that `timer.after` and `timer.every` start.
class Timer final : public Job {
 public:
  Timer(const Caller& caller, float seconds, bool repeats, Ref callback)
      : Job(caller), period_(seconds), left_(seconds), repeats_(repeats), callback_(std::move(callback)) {}

  /// Advances the timer, in step 6 of World::tick. It fires for each period that has passed.
  void step(World& world, float dt);

  void release() override { callback_ = {}; }
  [[nodiscard]] std::string_view luaType() const override { return "TimerHandle"; }

 private:
  float period_;
  float left_;
  bool repeats_;
  Ref callback_;
};

}  // namespace testd::engine

#pragma once

#include <optional>

#include "player_agent/engine/world/job.h"
#include "player_agent/lua/task.h"

namespace testd::engine {

/// What `script.async` starts.
class ScriptTask final : public Job {
 public:
  ScriptTask(const Caller& caller, const Ref& body);

  /// Its turn in step 4.
  void step(World& world, float dt);

  void release() override { task_.reset(); }
  [[nodiscard]] std::string_view luaType() const override { return "TaskHandle"; }

 private:
  std::optional<Task> task_;
};

/// What `timer.after` and `timer.every` start.
class Timer final : public Job {
 public:
  Timer(const Caller& caller, float seconds, bool repeats, Ref callback)
      : Job(caller), period_(seconds), left_(seconds), repeats_(repeats), callback_(std::move(callback)) {}

  /// Its turn in step 6. It fires once in a frame at most.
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

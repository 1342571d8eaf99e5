#include "player_agent/engine/world/tasks.h"

#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {

ScriptTask::ScriptTask(const Caller& caller, const Ref& body) : Job(caller) {
  Runtime& runtime = caller.world.runtime();
  if (!body) return;
  body.push(runtime.lua());
  task_.emplace(runtime.sandbox(), 0);
}

void ScriptTask::step(World& world, float dt) {
  const Runtime::Entry entry(world, scope());
  const Task::State state = task_->step(dt);
  if (state == Task::State::waiting) return;
  cancel();
  if (state != Task::State::returned) world.reportError(task_->error(), "in a task");
}

void Timer::step(World& world, float dt) {
  constexpr int mostInAFrame = 100;
  left_ -= dt;
  for (int fired = 0; left_ <= 0 && active() && fired < mostInAFrame; ++fired) {
    left_ += period_;
    if (!repeats_ || period_ <= 0) cancel();
    callback_.push(world.runtime().lua());
    world.callBack(*this, 0, 0, "in a timer");
  }
}

}  // namespace testd::engine

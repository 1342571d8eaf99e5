#include "player_agent/agent/test_run.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>

#include "player_agent/lua/stack.h"

namespace testd {

using Phase = Judge::Phase;

bool TestRun::pushNextCall() {
  Judge& judge = session_.judge();
  for (; !finished(); ++next_) {
    const TestStep& step = steps_[next_];
    const bool cleansUp = step.phase > Phase::body;
    if (session_.sandbox().stopped() != Cause::none || (cleansUp ? !inScope_ : judge.decided())) continue;
    judge.enter(step.phase);
    switch (step.kind) {
      case TestStep::Kind::enterGroup:
        step.group->entered = true;
        session_.beginScope(ScopeKind::describe);
        if (!plays() && !step.group->hooksOf(Hook::beforeAll).empty()) {
          session_.prepare(*step.group);
          if (judge.decided()) step.group->forced = judge.standing();
        }
        break;
      case TestStep::Kind::beginTest:
        inScope_ = true;
        session_.beginScope(ScopeKind::test);
        // A play-mode test got its seed and its preset before its scene was loaded.
        if (!plays()) session_.prepare(*step.test);
        break;
      case TestStep::Kind::endScope:
        // A play-mode test's scopes end once its scene has shut down.
        if (plays()) break;
        if (step.group != nullptr) judge.allowScriptErrors(step.group->allowScriptErrors);
        if (step.group != nullptr && step.group->parent == nullptr) session_.stage().shutDownScripts();
        session_.endScope();
        break;
      case TestStep::Kind::call:
        if (cleansUp) lastFrame_ = std::max(lastFrame_, frame_ + options_.frames);
        if (!plays() && (step.phase == Phase::beforeAll || step.phase == Phase::afterAll))
          judge.allowScriptErrors(step.group->allowScriptErrors);
        step.function->push(session_.sandbox().lua());
        session_.pushVerbs();
        return true;
    }
  }
  return false;
}

void TestRun::endCall(bool returnedFalse) {
  const TestStep& step = steps_[next_++];
  Judge& judge = session_.judge();
  bodyWasLast_ = step.phase == Phase::body;
  if (bodyWasLast_ && returnedFalse) judge.warn(session_.placeOf(step.test->line) + returnedFalseWarning);
  if (step.phase >= Phase::body)
    session_.checkInvariants(bodyWasLast_ ? Session::Checks::last : Session::Checks::untried);
  if (judge.review() != nullptr && step.phase == Phase::beforeAll) step.group->forced = judge.standing();
}

void TestRun::endLastFrame() {
  if (!finished() || !bodyWasLast_) return;
  session_.judge().enter(Phase::body);
  session_.checkInvariants(Session::Checks::last);
}

void TestRun::runToEnd() {
  Sandbox& sandbox = session_.sandbox();
  while (pushNextCall()) {
    auto raised = sandbox.call(1, 1);
    const bool returnedFalse = !raised && isFalse(sandbox.lua(), -1);
    if (!raised) lua_pop(sandbox.lua(), 1);
    if (raised && sandbox.stopped() == Cause::none) session_.judge().raised(std::move(*raised));
    endCall(returnedFalse);
  }
}

bool TestRun::stepTask(float dt) {
  Judge& judge = session_.judge();
  const Task::State state = task_->step(dt);
  if (session_.sandbox().stopped() != Cause::none) return true;
  switch (state) {
    case Task::State::waiting:
      if (session_.isRerun && task_->condition() != nullptr) session_.rules().sampleWait(*task_->condition());
      return judge.review() != nullptr;
    case Task::State::raised:
      judge.raised(task_->error());
      break;
    case Task::State::conditionRaised:
      judge.error(Cause::script, task_->error());
      break;
    case Task::State::gaveUp:
      giveUp(task_->error());
      break;
    case Task::State::returned:
      break;
  }
  return true;
}

void TestRun::giveUp(Raised error) {
  if (const Ref* condition = task_->condition()) error.details = session_.rules().explainWait(*condition);
  session_.judge().error(Cause::budget, std::move(error));
}

void TestRun::endTask() {
  const bool returnedFalse = task_->returnedFalse();
  task_.reset();
  endCall(returnedFalse);
}

void TestRun::playFrame(float dt) {
  Judge& judge = session_.judge();
  ++frame_;
  if (task_) {
    session_.checkInvariants();
    if (judge.review() == nullptr) {
      if (frame_ < lastFrame_ && !stepTask(dt)) return;
      if (frame_ >= lastFrame_) {
        giveUp(
            task_->errorAtWait(fmt::format("timed out after {} frames without finishing", options_.frames)));
      }
    }
    endTask();
  }
  while (pushNextCall()) {
    task_.emplace(session_.sandbox(), 1);
    if (!stepTask(dt)) return;
    endTask();
  }
}

}  // namespace testd

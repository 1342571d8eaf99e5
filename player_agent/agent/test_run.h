#pragma once

#include <optional>
#include <vector>

#include "player_agent/agent/session.h"
#include "player_agent/agent/steps.h"
#include "player_agent/lua/task.h"

namespace testd {

/// Runs the steps of one test and its hooks, or of one describe's afterAll. Problems go to the session's
/// judge, on which the caller calls `begin` and `finish`.
class TestRun {
 public:
  TestRun(Session& session, TestSteps steps, const TestOptions& options)
      : session_(session), options_(options), steps_(std::move(steps)) {}

  static TestRun of(Session& session, const Test& test) { return {session, stepsOf(test), *test.options}; }
  /// `options` are those of the preceding test.
  static TestRun leaving(Session& session, Group& group, const TestOptions& options) {
    return {session, stepsLeaving(group), options};
  }

  /// Runs all steps of a frameless test. None of them may wait.
  void runToEnd();

  /// Runs the steps of a play-mode test until one waits. Call this in each script phase.
  void playFrame(float dt);

  /// Call this after the frame in which a play-mode test finished. It runs the t.always checks a last time,
  /// unless a hook has run after the body.
  void endLastFrame();

  [[nodiscard]] bool finished() const { return next_ == steps_.size(); }
  /// The line of the test file at which the test is waiting, or zero.
  [[nodiscard]] int waitingLine() const { return task_ ? task_->lineIn(session_.file()) : 0; }

 private:
  [[nodiscard]] bool plays() const { return !options_.scene.empty(); }
  /// Advances to the next function to call, and pushes it and `t`. Returns false if there is none.
  bool pushNextCall();
  void endCall(bool returnedFalse);
  void giveUp(Raised error);
  void endTask();
  /// Returns false while the task is still waiting.
  bool stepTask(float dt);

  Session& session_;
  const TestOptions& options_;
  TestSteps steps_;
  size_t next_ = 0;
  /// Whether the scope that the `endScope` step closes has been opened.
  bool inScope_ = steps_.back().group != nullptr;
  bool bodyWasLast_ = false;
  std::optional<Task> task_;
  uint64_t frame_ = 0;
  uint64_t lastFrame_ = options_.frames;
};

}  // namespace testd

#include <fmt/core.h>

#include "player_agent/agent/test_run.h"
#include "player_agent/agent/unit_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/stopwatch.h"

namespace testd {
namespace {

/// One play-mode test in a state and a world of its own, and then the afterAll of each describe around it.
class PlayRun final : public UnitRun {
 public:
  using UnitRun::UnitRun;

  Next advance() override {
    if (!session_) return begin();
    context_.watchdog.progress();
    if (!std::exchange(sawScriptPhase_, false) && !stopped()) {
      session_->judge().error(
          Cause::incomplete,
          {"the host polled without playing a frame, or its frame did not call scriptPhase"});
      return end();
    }
    if (stopped()) return end();
    if (!steps_->finished()) return Next::frame;

    // Between two frames, so that what the rest of a test's last frame raised counts against that test.
    while (leaving_ != nullptr && (!leaving_->entered || leaving_->hooksOf(Hook::afterAll).empty())) {
      if (leaving_->entered) session_->endScope();
      leaving_ = leaving_->parent;
    }
    if (leaving_ == nullptr) return end();
    keepVerdict();
    name_ = session_->suite().afterAllName(*leaving_, *test_);
    session_->judge().begin(hookOptions_);
    steps_.emplace(TestRun::leaving(*session_, *leaving_, hookOptions_));
    return Next::frame;
  }

 private:
  Next begin() {
    context_.link.send({lease_.id, Started{lease_.test}});
    std::optional<Verdict> verdict = declare(lease_.test);
    if (!verdict) {
      test_ = session_->suite().find(lease_.test);
      verdict = test_ != nullptr ? foregone(*test_)
                                 : Verdict::error(Cause::load, "its file does not declare this test");
    }
    if (verdict) {
      report(lease_.test, std::move(*verdict));
      session_.reset();
      return Next::done;
    }

    watch(name_, test_);
    session_->judge().begin(*test_->options);
    session_->prepare(*test_);
    if (!session_->judge().decided()) loadScene();
    if (session_->judge().decided()) return end();

    leaving_ = test_->group;
    hookOptions_ = test_->options->forAfterAll();
    steps_.emplace(TestRun::of(*session_, *test_));
    session_->onScriptPhase = [this](float dt) {
      sawScriptPhase_ = true;
      ++frames_;
      steps_->playFrame(dt);
    };
    return Next::frame;
  }

  void loadScene() {
    const std::string& scene = test_->options->scene;
    try {
      session_->stage().play(scene);
    } catch (const std::exception& error) {
      session_->judge().error(Cause::load,
                              {fmt::format("{}the scene '{}' could not be loaded: {}",
                                           session_->placeOf(test_->line), scene, error.what())});
    }
  }

  [[nodiscard]] bool stopped() const { return session_->sandbox().stopped() != Cause::none; }

  void keepVerdict() {
    Verdict verdict = conclude(*test_);
    verdict.ms = std::exchange(clock_, {}).ms();
    verdict.frames = std::exchange(frames_, 0);
    results_.push_back({name_, std::move(verdict)});
  }

  /// Nothing is reported before the state is gone, so a death in the teardown is still this test's.
  Next end() {
    session_->judge().enter(Judge::Phase::tearDown);
    session_->stage().stop();
    keepVerdict();
    steps_.reset();
    session_.reset();
    report(lease_.test, std::move(results_.front().verdict));
    for (size_t i = 1; i < results_.size(); ++i) reportHook(results_[i].name, std::move(results_[i].verdict));
    return Next::done;
  }

  const Test* test_ = nullptr;
  /// The test's, or that of the afterAll that is running.
  std::string name_ = lease_.test;
  std::optional<TestRun> steps_;
  Group* leaving_ = nullptr;
  TestOptions hookOptions_;
  std::vector<Finished> results_;
  Stopwatch clock_;
  uint32_t frames_ = 0;
  bool sawScriptPhase_ = false;
};

}  // namespace

std::unique_ptr<UnitRun> makePlayRun(UnitContext context, Lease lease) {
  return std::make_unique<PlayRun>(context, std::move(lease));
}

}  // namespace testd

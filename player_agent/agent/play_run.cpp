#include <fmt/core.h>

#include "player_agent/agent/test_run.h"
#include "player_agent/agent/unit_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/stopwatch.h"

namespace testd {
namespace {

/// One play-mode test in a state and a world of its own, and then the afterAll of each describe around it.
///
/// The test answers for the game until that has shut down: for the rest of its last frame, and for each
/// `shutdown`. So its stubs and its expectations last for as long.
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
    return stopped() || steps_->finished() ? end() : Next::frame;
  }

 private:
  Next begin() {
    announce(lease_.test);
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

    watch(lease_.test, test_);
    session_->judge().begin(*test_->options);
    session_->prepare(*test_);
    if (!session_->judge().decided()) loadScene();
    if (session_->judge().decided()) return end();

    leaving_ = test_->group;
    steps_.emplace(TestRun::of(*session_, *test_));
    session_->onScriptPhase = [this](float dt) {
      sawScriptPhase_ = true;
      ++frames_;
      steps_->playFrame(dt);
      while (steps_->finished() && !stopped() && beginAfterAll()) steps_->playFrame(dt);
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

  /// False when none is left.
  bool beginAfterAll() {
    if (!hooks_.empty()) hooks_.back().verdict = session_->judge().takeAfterAll();
    session_->judge().enter(Judge::Phase::tearDown);
    while (leaving_ != nullptr && (!leaving_->entered || leaving_->hooksOf(Hook::afterAll).empty()))
      leaving_ = leaving_->parent;
    if (leaving_ == nullptr) return false;
    hooks_.push_back({session_->suite().afterAllName(*leaving_, *test_)});
    steps_.emplace(TestRun::leaving(*session_, *leaving_, *test_->options));
    return true;
  }

  [[nodiscard]] bool stopped() const { return session_->sandbox().stopped() != Cause::none; }

  /// Nothing is reported before the state is gone, so a death in the teardown is still this test's.
  Next end() {
    session_->judge().enter(Judge::Phase::tearDown);
    session_->stage().stop();
    session_->endAllScopes();
    Verdict verdict = conclude(*test_);
    verdict.frames = frames_;
    steps_.reset();
    session_.reset();
    verdict.ms = clock_.ms();
    report(lease_.test, std::move(verdict));
    for (Finished& hook : hooks_) reportHook(hook.name, std::move(hook.verdict));
    return Next::done;
  }

  const Test* test_ = nullptr;
  std::optional<TestRun> steps_;
  Group* leaving_ = nullptr;
  std::vector<Finished> hooks_;
  Stopwatch clock_;
  uint32_t frames_ = 0;
  bool sawScriptPhase_ = false;
};

}  // namespace

std::unique_ptr<UnitRun> makePlayRun(UnitContext context, Lease lease) {
  return std::make_unique<PlayRun>(context, std::move(lease));
}

}  // namespace testd

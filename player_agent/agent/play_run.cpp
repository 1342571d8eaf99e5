#include <fmt/core.h>

#include <new>

#include "player_agent/agent/frame_watcher.h"
#include "player_agent/agent/test_run.h"
#include "player_agent/agent/unit_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/stopwatch.h"

namespace testd {
namespace {

/// The share of the timeout that tracing may add to the rerun of a failed test.
constexpr double rerunShareOfTimeout = 0.1;

/// Runs one play-mode test in its own Lua state and world, and then the afterAll of each describe around it.
///
/// The game's errors count against the test until the game has shut down: through the rest of the last frame
/// and each `shutdown`. So the test's stubs and expectations stay in place for that long.
///
/// If a test fails without a trace, its verdict is sent first, and then it is played again to record one.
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
    session_->endFrame();
    if (!stopped()) observeFrame();
    return stopped() || steps_->finished() || reachedTheFatalFrame() ? end() : Next::frame;
  }

 private:
  /// The failed attempt that the rerun is compared with.
  struct Failure {
    Verdict verdict;
    FrameWatcher frames;
  };

  Next begin() {
    if (!failure_) announce(lease_.test);
    std::optional<Verdict> verdict = declareForTest();
    if (!verdict) {
      session_->suite().releaseAllBut(lease_.test);
      test_ = session_->suite().find(lease_.test);
      verdict = test_ != nullptr ? foregone(*test_)
                                 : Verdict::error(Cause::load, "its file does not declare this test");
    }
    if (verdict) {
      if (!failure_) report(lease_.test, std::move(*verdict));
      session_.reset();
      return Next::done;
    }

    watch(lease_.test, test_);
    session_->judge().begin(*test_->options);
    prepareToWatch();
    session_->prepare(*test_);
    if (!session_->judge().decided()) loadScene();
    if (session_->judge().decided() || stopped() || reachedTheFatalFrame()) return end();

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

  void prepareToWatch() {
    const RunSettings& settings = context_.run.settings;
    // The two runs visit string keys in opposite orders, which exposes any dependence on Lua's own order.
    if (settings.checkDeterminism) {
      session_->sandbox().stringKeys =
          lease_.secondRun ? Sandbox::KeyOrder::descending : Sandbox::KeyOrder::ascending;
    }
    // A route must lead to the same state each time.
    if (settings.explore) session_->sandbox().stringKeys = Sandbox::KeyOrder::ascending;
    const bool traces = failure_ || settings.checkDeterminism || settings.trace == Tracing::all;
    if (!traces && settings.trace == Tracing::off) return;
    watcher_ = std::make_unique<FrameWatcher>(lease_.file, test_->line, traces);
    if (failure_)
      watcher_->hurry(failure_->frames.frames(), settings.timeoutSeconds * 1000 * rerunShareOfTimeout);
    session_->isRerun = failure_ != nullptr;
    if (traces) feed(*watcher_, *session_);
  }

  void loadScene() {
    const std::string& scene = test_->options->scene;
    try {
      session_->play(scene);
    } catch (const std::bad_alloc&) {
      session_->sandbox().stopAfterException();
      return;
    } catch (const std::exception& error) {
      session_->judge().error(Cause::load,
                              {fmt::format("{}the scene '{}' could not be loaded: {}",
                                           session_->placeOf(test_->line), scene, error.what())});
      return;
    }
    if (watcher_ && !stopped()) inspector_ = session_->stage().inspector();
    observeFrame();
  }

  void observeFrame() {
    if (inspector_ == nullptr) return;
    // Looking at the game is no part of its cost.
    const Uncounted uncounted(session_->sandbox().cost);
    watcher_->look(*inspector_,
                   steps_ && watcher_->traces() ? static_cast<uint32_t>(steps_->waitingLine()) : 0);
    context_.watchdog.progress();
  }

  /// A rerun stops just before the frame in which the first attempt ran out of time or memory.
  [[nodiscard]] bool reachedTheFatalFrame() const {
    return failure_ && failure_->verdict.needsFreshState() && inspector_ != nullptr &&
           watcher_->frames() >= failure_->frames.frames();
  }

  void checkCvars() {
    if (session_->judge().decided()) return;
    for (const auto& [name, text] : test_->options->preset.cvars) {
      if (const auto doubt = session_->rules().checkCvar(name))
        session_->judge().warn(session_->placeOf(test_->line) + *doubt);
    }
  }

  /// Starts the afterAll hooks of the next describe outwards. Returns false if none is left.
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

  /// Reports only after the Lua state is destroyed, so that a crash in the teardown is blamed on this test.
  Next end() {
    if (inspector_ != nullptr && !stopped() && !reachedTheFatalFrame()) watcher_->close(*inspector_);
    if (steps_ && hooks_.empty() && !stopped() && !reachedTheFatalFrame()) steps_->endLastFrame();
    session_->judge().enter(Judge::Phase::tearDown);
    if (!reachedTheFatalFrame()) {
      session_->runClosingChecks();
      checkCvars();
      session_->stop();
      session_->stage().shutDownScripts();
      session_->endAllScopes();
      // Review the shutdown's errors now: the rules are Lua, and cannot run once the state is closing.
      session_->judge().review();
      session_->sandbox().runLastFinalizers();
    }
    Verdict verdict = conclude(*test_);
    verdict.frames = std::exchange(frames_, 0);
    steps_.reset();
    session_.reset();
    verdict.ms = clock_.ms();
    if (std::exchange(inspector_, nullptr) == nullptr) watcher_.reset();
    return failure_ ? sendRerunTrace(verdict) : deliver(std::move(verdict));
  }

  Next deliver(Verdict verdict) {
    if (watcher_) verdict.state = watcher_->fingerprint().digest();
    const bool traced = watcher_ && watcher_->traces();
    const bool again = watcher_ && !traced && verdict.isFailure();
    if (again) failure_ = std::make_unique<Failure>(Failure{verdict, std::move(*watcher_)});
    auto trace = traced ? std::make_shared<const Trace>(watcher_->takeTrace(verdict)) : nullptr;
    report(lease_.test, std::move(verdict), traced || again);
    if (traced) context_.link.send({lease_.id, Traced{std::move(trace)}});
    for (Finished& hook : std::exchange(hooks_, {})) {
      if (hook.verdict.isFailure() || !lease_.secondRun) reportHook(hook.name, std::move(hook.verdict));
    }
    countsLines_ = false;
    return again ? Next::step : Next::done;
  }

  Next sendRerunTrace(const Verdict& again) {
    if (watcher_) {
      Trace trace = watcher_->takeTrace(failure_->verdict.needsFreshState() ? failure_->verdict : again);
      compareRerun(trace, failure_->verdict, failure_->frames.fingerprint(), again, watcher_->fingerprint());
      context_.link.send({lease_.id, Traced{std::make_shared<const Trace>(std::move(trace))}});
    }
    return Next::done;
  }

  const Test* test_ = nullptr;
  std::optional<TestRun> steps_;
  Group* leaving_ = nullptr;
  std::vector<Finished> hooks_;
  std::unique_ptr<FrameWatcher> watcher_;
  /// Non-null while a scene is playing and its frames are being observed.
  Inspector* inspector_ = nullptr;
  std::unique_ptr<Failure> failure_;
  Stopwatch clock_;
  uint32_t frames_ = 0;
  bool sawScriptPhase_ = false;
};

}  // namespace

std::unique_ptr<UnitRun> makePlayRun(UnitContext context, Lease lease) {
  return std::make_unique<PlayRun>(context, std::move(lease));
}

}  // namespace testd

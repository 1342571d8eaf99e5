#include <string>
#include <utility>
#include <vector>

#include "player_agent/agent/group_run.h"
#include "player_agent/agent/portability.h"
#include "player_agent/agent/state_recovery.h"
#include "player_agent/agent/test_run.h"
#include "player_agent/agent/tick_recorder.h"
#include "player_agent/agent/unit_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/stopwatch.h"

namespace testd {
namespace {

/// Each rerun declares the file again, so only this many failures of a file get a trace by default.
constexpr size_t maxReruns = 10;

/// Runs a file's frameless tests in a Lua state of this process.
class FileRun final : public UnitRun, private FileState {
 public:
  using UnitRun::UnitRun;

  Next advance() override { return group_.advance() ? Next::step : Next::done; }

 private:
  std::optional<Verdict> declareAfresh(std::vector<Declaration>& tests) override {
    recovery_ = {};
    if (auto failure = declare("")) return failure;
    tests = std::move(declared_);
    if (lease_.portability) {
      Portability portability(*session_);
      for (size_t i = 0; i < tests.size(); ++i)
        tests[i].unportable = portability.objectionsTo(suite().tests()[i]);
    }
    return std::nullopt;
  }

  Verdict runSteps(TestSteps steps, const std::string& name, const Test& test,
                   const TestOptions& options) override {
    watch(name, &test);
    const Stopwatch clock;
    recovery_.beforeStep(*session_);
    const Tracing tracing = name == test.name ? context_.run.settings.trace : Tracing::off;
    const uint64_t ticksBefore = session_->frames();
    std::optional<TickRecorder> recorder;
    if (tracing == Tracing::all) recorder.emplace(*session_, test.line);
    session_->judge().begin(options);
    TestRun(*session_, std::move(steps), options).runToEnd();
    Verdict verdict = conclude(test);
    verdict.ms = clock.ms();
    if (session_->frames() == ticksBefore || tracing == Tracing::off) return verdict;
    if (auto trace = recorder ? recorder->finish(verdict) : traceAlone(test, verdict))
      send({lease_.id, Traced{std::move(trace)}});
    return verdict;
  }

  /// Runs a test that has failed once more, alone in a Lua state of its own. Returns its trace if it fails in
  /// the same way, which it need not if it depends on earlier tests.
  std::shared_ptr<Trace> traceAlone(const Test& failed, const Verdict& verdict) {
    if (!verdict.isFailure() || verdict.needsFreshState() || ++reruns_ > maxReruns) return nullptr;
    watch(failed.name, &failed);
    std::shared_ptr<Trace> trace;
    auto alone = makeSession();
    if (const Test* test = alone->declare() ? nullptr : alone->suite().find(failed.name)) {
      TickRecorder recorder(*alone, test->line);
      alone->judge().begin(*test->options);
      TestRun::of(*alone, *test).runToEnd();
      const Verdict again = alone->judge().finish();
      if (again.message == verdict.message) trace = recorder.finish(again);
    }
    alone.reset();
    watch(failed.name, &failed);
    context_.watchdog.guard(&session_->sandbox());
    return trace;
  }

  bool recover(const std::string& culprit, const Test& test) override {
    watch(culprit, &test);
    return recovery_.recover(*session_, test);
  }

  bool forgiveHooks(const Test& test) override { return recovery_.forgiveHooks(test); }
  Suite& suite() override { return session_->suite(); }
  void close() override { closeFile(); }
  void announceStart(const std::string& name) override { announce(name); }
  void send(LeaseEvent event) override { context_.link.send(std::move(event)); }

  GroupRun group_{*this, lease_, context_.run.selector};
  StateRecovery recovery_;
  size_t reruns_ = 0;
};

}  // namespace

std::unique_ptr<UnitRun> makeFileRun(UnitContext context, Lease lease) {
  return std::make_unique<FileRun>(context, std::move(lease));
}

}  // namespace testd

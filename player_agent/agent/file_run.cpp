#include <string>
#include <utility>
#include <vector>

#include "player_agent/agent/group_run.h"
#include "player_agent/agent/portability.h"
#include "player_agent/agent/state_recovery.h"
#include "player_agent/agent/test_run.h"
#include "player_agent/agent/unit_run.h"
#include "proto/base/stopwatch.h"

namespace testd {
namespace {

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
    session_->judge().begin(options);
    TestRun(*session_, std::move(steps), options).runToEnd();
    Verdict verdict = conclude(test);
    verdict.ms = clock.ms();
    return verdict;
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
};

}  // namespace

std::unique_ptr<UnitRun> makeFileRun(UnitContext context, Lease lease) {
  return std::make_unique<FileRun>(context, std::move(lease));
}

}  // namespace testd

#include <algorithm>

#include "player_agent/agent/portability.h"
#include "player_agent/agent/test_run.h"
#include "player_agent/agent/unit_run.h"
#include "proto/base/stopwatch.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

/// Declares a file, and runs its frameless tests as one group, one for each step.
class FileRun final : public UnitRun {
 public:
  using UnitRun::UnitRun;

  Next advance() override {
    if (!session_ || spoiled_) return begin();
    if (next_ == group_.size()) return end();
    const Test& test = *group_[next_++];
    run(test);
    const Group* following = next_ < group_.size() ? group_[next_]->group : nullptr;
    for (Group* group = test.group; group != nullptr && !spoiled_; group = group->parent) {
      if (group->entered && !group->contains(following)) leave(*group, test);
    }
    return Next::step;
  }

 private:
  /// Also begins again after a timeout or a memory error. The tests before the culprit run again, since
  /// later ones may build on them; their first results stand.
  Next begin() {
    spoiled_ = false;
    group_.clear();
    next_ = 0;
    if (lease_.confirmStarts) announce("");
    if (auto failure = declare("")) {
      report("", std::move(*failure));
      return end();
    }
    const std::vector<Test>& tests = session_->suite().tests();
    if (lease_.portability) {
      Portability portability(*session_);
      for (size_t i = 0; i < tests.size(); ++i) declared_[i].unportable = portability.objectionsTo(tests[i]);
    }
    if (lease_.kind == Lease::Kind::file) gather(tests);
    if (!lease_.namesDigest) {
      if (tests.empty()) context_.link.send({lease_.id, Warned{"", lease_.file + " declares no test"}});
      lease_.namesDigest = namesDigest(declared_);
      context_.link.send({lease_.id, Declared{std::move(declared_)}});
    }
    return Next::step;
  }

  void gather(const std::vector<Test>& tests) {
    bool wanted = false;
    for (size_t i = 0; i < tests.size(); ++i) {
      const Declaration& test = declared_[i];
      if (test.plays() || !satisfies(lease_.needs, test.needs) || isLeftOut(test.name)) continue;
      wanted = wanted || test.selected;
      if (test.selected || context_.run.settings.selection.accompanies(lease_.file, test))
        group_.push_back(&tests[i]);
    }
    if (!wanted) group_.clear();
  }

  Next end() {
    watch("");
    session_.reset();
    return Next::done;
  }

  [[nodiscard]] bool isLeftOut(const std::string& name) const {
    return std::find(lease_.without.begin(), lease_.without.end(), name) != lease_.without.end();
  }

  Verdict carryOut(TestRun steps, const std::string& name, const Test& test, const TestOptions& options) {
    watch(name, &test);
    const Stopwatch clock;
    session_->judge().begin(options);
    steps.runToEnd();
    Verdict verdict = conclude(test);
    verdict.ms = clock.ms();
    if (verdict.spoilsGroup()) {
      spoiled_ = true;
      lease_.without.push_back(name);
    }
    return verdict;
  }

  void run(const Test& test) {
    if (auto verdict = foregone(test)) return report(test.name, std::move(*verdict));
    announce(test.name);
    report(test.name, carryOut(TestRun::of(*session_, test), test.name, test, *test.options));
  }

  void leave(Group& group, const Test& last) {
    auto& hooks = group.hooks.at(static_cast<size_t>(Hook::afterAll));
    const std::string name =
        hooks.empty() ? group.prefix + "afterAll" : session_->suite().afterAllName(group, last);
    if (isLeftOut(name)) {
      if (hooks.empty()) return;
      hooks.clear();
    }
    const TestOptions options = last.options->forAfterAll();
    reportHook(name, carryOut(TestRun::leaving(*session_, group, options), name, last, options));
  }

  std::vector<const Test*> group_;
  size_t next_ = 0;
  bool spoiled_ = false;
};

}  // namespace

std::unique_ptr<UnitRun> makeFileRun(UnitContext context, Lease lease) {
  return std::make_unique<FileRun>(context, std::move(lease));
}

}  // namespace testd

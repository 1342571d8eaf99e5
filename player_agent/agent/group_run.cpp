#include "player_agent/agent/group_run.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "proto/results/labels.h"

namespace testd {
namespace {

/// Up to this many culprits, the group restarts after each one. Beyond it, GroupRun searches for the rest.
constexpr size_t maxPlainRestarts = 10;

}  // namespace

bool GroupRun::advance() {
  if (needsFreshState_) return begin();
  if (next_ == group_.size()) return std::exchange(searching_, false) ? begin() : end();
  const Test& test = *group_[next_++];
  searching_ ? search(test) : run(test);
  const Group* following = next_ < group_.size() ? group_[next_]->group : nullptr;
  for (Group* group = test.group; group != nullptr && !needsFreshState_; group = group->parent) {
    if (group->entered && !group->contains(following)) leave(*group, test);
  }
  if (needsFreshState_ && culprits_.size() > maxPlainRestarts) searchAfter(test);
  return true;
}

/// Declares the file in a fresh Lua state. Tests that already have a result run again, because later ones may
/// depend on them, but only their first results count.
bool GroupRun::begin() {
  // A lease that already lists many culprits follows a crash, which may have interrupted a search.
  const bool resumesSearch = !std::exchange(hasBegun_, true) && culprits_.size() > maxPlainRestarts;
  needsFreshState_ = false;
  group_.clear();
  next_ = 0;
  if (lease_.confirmStarts) state_.announceStart("");
  std::vector<Declaration> declared;
  if (auto failure = state_.declareAfresh(declared)) {
    report("", std::move(*failure));
    return end();
  }
  const std::vector<Test>& tests = state_.suite().tests();
  if (resumesSearch) {
    searching_ = true;
    const auto isCulprit = [&](const Test& test) { return culprits_.contains(test.name); };
    searchFrom_ = static_cast<size_t>(tests.rend() - std::find_if(tests.rbegin(), tests.rend(), isCulprit));
  }
  if (lease_.kind == Lease::Kind::file) selectTests(declared);
  if (!lease_.namesDigest) {
    // Most of what a check reads has no test on a second screen.
    if (tests.empty() && lease_.file.ends_with(".test.lua"))
      state_.send({lease_.id, Warned{"", lease_.file + " declares no test"}});
    if (!tests.empty()) warnOfEmptyDescribes();
    lease_.namesDigest = namesDigest(declared);
    state_.send({lease_.id, Declared{std::move(declared)}});
  }
  return true;
}

bool GroupRun::end() {
  state_.close();
  return false;
}

void GroupRun::warnOfEmptyDescribes() {
  for (const auto& group : state_.suite().groups()) {
    if (group->hasMembers) continue;
    const std::string name = group->prefix.substr(0, group->prefix.rfind(" > "));
    const std::string place = placeOfLine(lease_.file, group->line);
    state_.send({lease_.id, Warned{"", fmt::format("{}the describe '{}' declares no test", place, name)}});
  }
}

void GroupRun::selectTests(const std::vector<Declaration>& declared) {
  const std::vector<Test>& tests = state_.suite().tests();
  for (size_t i = 0; i < tests.size(); ++i) {
    if (!declared[i].selected || declared[i].plays()) continue;
    for (Group* group = tests[i].group; group != nullptr; group = group->parent) group->hasSelected = true;
  }
  bool wanted = false;
  for (size_t i = searching_ ? searchFrom_ : 0; i < tests.size(); ++i) {
    const Declaration& test = declared[i];
    if (test.plays() || !satisfies(lease_.needs, test.needs) || culprits_.contains(test.name)) continue;
    wanted = wanted || test.selected;
    if (test.selected || selector_.accompanies(lease_.file, test)) group_.push_back(&tests[i]);
  }
  if (!wanted) group_.clear();
}

Verdict GroupRun::runSteps(TestSteps steps, const std::string& name, const Test& test,
                           const TestOptions& options) {
  Verdict verdict = state_.runSteps(std::move(steps), name, test, options);
  if (verdict.needsFreshState()) {
    needsFreshState_ = true;
    culprits_.insert(name);
    lease_.without.push_back(name);
  }
  return verdict;
}

void GroupRun::run(const Test& test) {
  if (auto verdict = foregoneVerdict(test)) return report(test.name, std::move(*verdict));
  state_.announceStart(test.name);
  report(test.name, runSteps(stepsOf(test), test.name, test, *test.options));
}

/// Runs a test only to learn whether it is a culprit.
void GroupRun::search(const Test& test) {
  if (foregoneVerdict(test)) return;
  state_.announceStart(test.name);
  do {
    Verdict verdict = runSteps(stepsOf(test), test.name, test, *test.options);
    if (verdict.needsFreshState()) return report(test.name, std::move(verdict));
  } while (state_.forgiveHooks(test));
}

/// Continues the search with the test after a culprit, in the same Lua state if that can be recovered.
/// Declaring the file again for each culprit would by itself take quadratic time.
void GroupRun::searchAfter(const Test& test) {
  searching_ = true;
  searchFrom_ = static_cast<size_t>(&test - state_.suite().tests().data()) + 1;
  needsFreshState_ = !state_.recover(lease_.without.back(), test);
}

void GroupRun::leave(Group& group, const Test& last) {
  auto& hooks = group.hooks.at(static_cast<size_t>(Hook::afterAll));
  const std::string name =
      hooks.empty() ? group.prefix + "afterAll" : state_.suite().afterAllName(group, last);
  if (culprits_.contains(name)) {
    if (hooks.empty()) return;
    hooks.clear();
  }
  Verdict verdict = runSteps(stepsLeaving(group), name, last, last.options->forAfterAll());
  // If its tests ran only because a selected test may depend on them, nothing in it is reported.
  if (!group.hasSelected || (searching_ && !verdict.needsFreshState())) return;
  for (LeaseEvent& event : hookEvents(lease_.id, name, std::move(verdict))) state_.send(std::move(event));
}

void GroupRun::report(std::string name, Verdict verdict) {
  state_.send({lease_.id, Finished{std::move(name), std::move(verdict)}});
}

std::optional<Verdict> listTests(const Suite& suite, const Lease& lease, const Selector& selector,
                                 std::vector<Declaration>& tests) {
  tests = suite.declarations(lease.file, Selection());
  for (Declaration& test : tests) test.selected = selector.selects(lease.file, test);
  if (!lease.namesDigest || lease.namesDigest == namesDigest(tests)) return std::nullopt;
  return declaredOtherTests(lease.file);
}

Verdict declaredOtherTests(const std::string& file) {
  return Verdict::error(
      Cause::load,
      file +
          ": this file declared other tests than on its first pass. It is loaded again for each "
          "play-mode test, so its names must not depend on the clock or on addresses, and it must "
          "not be edited during a run");
}

std::vector<LeaseEvent> hookEvents(LeaseId lease, const std::string& name, Verdict verdict) {
  std::vector<LeaseEvent> events;
  if (verdict.isFailure()) {
    events.push_back({lease, Finished{name, std::move(verdict)}});
  } else {
    for (std::string& warning : verdict.warnings) events.push_back({lease, Warned{name, std::move(warning)}});
  }
  return events;
}

}  // namespace testd

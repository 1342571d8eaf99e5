#include "player_agent/agent/steps.h"

#include <fmt/core.h>

#include <algorithm>

namespace testd {
namespace {

void addHookSteps(TestSteps& steps, Group& group, Hook kind, Judge::Phase phase) {
  for (const Ref& hook : group.hooksOf(kind)) steps.push_back({TestStep::Kind::call, phase, &hook, &group});
}

}  // namespace

TestSteps stepsOf(const Test& test) {
  std::vector<Group*> outerFirst;
  for (Group* group = test.group; group != nullptr; group = group->parent) outerFirst.push_back(group);
  std::ranges::reverse(outerFirst);

  TestSteps steps;
  steps.reserve(4);
  for (Group* group : outerFirst) {
    if (group->entered) continue;
    steps.push_back({.kind = TestStep::Kind::enterGroup, .group = group});
    addHookSteps(steps, *group, Hook::beforeAll, Judge::Phase::beforeAll);
  }
  steps.push_back({.kind = TestStep::Kind::beginTest, .test = &test});
  for (Group* group : outerFirst) addHookSteps(steps, *group, Hook::beforeEach, Judge::Phase::beforeEach);
  steps.push_back({TestStep::Kind::call, Judge::Phase::body, &test.body, nullptr, &test});
  for (Group* group = test.group; group != nullptr; group = group->parent)
    addHookSteps(steps, *group, Hook::afterEach, Judge::Phase::afterEach);
  steps.push_back({TestStep::Kind::endScope, Judge::Phase::tearDown});
  return steps;
}

TestSteps stepsLeaving(Group& group) {
  TestSteps steps;
  group.entered = false;
  addHookSteps(steps, group, Hook::afterAll, Judge::Phase::afterAll);
  steps.push_back({TestStep::Kind::endScope, Judge::Phase::tearDown, nullptr, &group});
  return steps;
}

std::optional<Verdict> foregoneVerdict(const Test& test) {
  const TestOptions& options = *test.options;
  if (!options.problem.empty()) return Verdict::error(Cause::load, options.problem);
  if (options.skip) return Verdict{.status = Status::skip, .message = *options.skip};
  for (const Group* group = test.group; group != nullptr; group = group->parent) {
    if (group->forced) return group->forced;
  }
  return std::nullopt;
}

std::string placeOfLine(const std::string& file, uint32_t line) {
  return line > 0 ? fmt::format("{}:{}: ", file, line) : file + ": ";
}

}  // namespace testd

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "player_agent/agent/judge.h"
#include "player_agent/agent/suite.h"

/// The order in which a test's hooks and its body run. The agent and a bridge both follow it.
namespace testd {

struct TestStep {
  enum class Kind { enterGroup, beginTest, call, endScope };
  Kind kind;
  Judge::Phase phase = Judge::Phase::setUp;
  /// The hook or the body to call.
  const Ref* function = nullptr;
  /// This is null for a step of the test itself.
  Group* group = nullptr;
  const Test* test = nullptr;
};

using TestSteps = std::vector<TestStep>;

/// Returns the steps of `test`, which start by entering any describes around it that are not yet entered.
TestSteps stepsOf(const Test& test);

/// Returns the steps that leave an entered describe, and marks it as left.
TestSteps stepsLeaving(Group& group);

/// Returns the verdict of a test that must not run, because it is skipped, has invalid options, or is under a
/// beforeAll that failed. Otherwise returns nullopt.
std::optional<Verdict> foregoneVerdict(const Test& test);

/// Returns "file:line: ", or "file: " for line 0.
std::string placeOfLine(const std::string& file, uint32_t line);

inline constexpr const char* returnedFalseWarning =
    "the test returned false, which does not fail it: check the value with t.truthy";

}  // namespace testd

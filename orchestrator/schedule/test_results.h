#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "orchestrator/schedule/unit.h"

namespace testd {

/// The results and retries of one unit's tests. It makes sure that each test gets one final result, however
/// often players report it.
class TestResults {
 public:
  enum class State : uint8_t {
    /// This try should report the test.
    awaited,
    /// The test failed in this try, and the next try runs it again.
    toRetry,
    /// The test has its final result.
    recorded,
    /// The test is not selected, or another unit runs it.
    elsewhere,
  };

  /// `scene` is empty unless the unit is a play-mode test.
  TestResults(SuitePass& pass, const std::string& file, std::string scene)
      : pass_(pass), file_(file), scene_(std::move(scene)) {}

  /// Registers a declared test. It does nothing if the name is already known.
  void expect(const std::string& name, State state) { states_.try_emplace(name, state); }
  /// The same, and applies its options `retries` and `quarantine`.
  void expect(const Declaration& test, State state) {
    expect(test.name, state);
    if (test.retries || test.quarantine) special_.emplace(test.name, test);
  }

  /// Records a result, or drops it if it is a duplicate. An undeclared name is recorded as `kind`.
  void add(const std::string& name, TryResult&& result, std::optional<TestKind> kind = {});
  /// Records that a test's player was lost. The test runs again, unless that has now happened too often.
  /// Returns whether it runs again.
  bool addLoss(const std::string& name, const Death& death, const std::string& problem,
               const std::string& player);
  /// Records that a test cannot run in this pass.
  void skip(const std::string& name, std::string reason);
  void warn(const std::string& name, std::string message) const;

  /// Makes the tests that are to be retried awaited again. Returns whether there are any.
  bool prepareRetries();

  [[nodiscard]] bool knows(const std::string& name) const { return states_.contains(name); }
  /// A name that is not known is awaited too, because it may be that of a hook.
  [[nodiscard]] bool awaits(const std::string& name) const {
    const auto found = states_.find(name);
    return found == states_.end() || found->second == State::awaited;
  }
  /// Whether a test has no final result, from this process or from before a restart.
  [[nodiscard]] bool lacksResult(const std::string& name, bool evenElsewhere = false) const;

  /// The tests that cost an earlier try its Lua state or its player. The next lease runs without them.
  std::set<std::string> culprits;
  /// Another try could not add any result.
  bool exhausted = false;
  /// All of the unit's tests have been registered, so any other name is a hook's.
  bool isDeclared = false;

 private:
  [[nodiscard]] TestKind kindOf(const std::string& name) const;
  void addAwaited(const std::string& name, State& state, TryResult&& result);
  /// Returns the counts of a test's earlier tries, including those from before a restart.
  [[nodiscard]] Tries triesOf(const std::string& name) const;
  /// Returns the number of the try.
  uint32_t record(const std::string& name, TestKind kind, Verdict&& verdict, const std::string& player,
                  bool replaced);

  SuitePass& pass_;
  const std::string& file_;
  const std::string scene_;
  std::unordered_map<std::string, State> states_;
  std::map<std::string, Tries> tries_;
  /// The tests that have retries of their own, or are in quarantine.
  NameMap<Declaration> special_;
};

}  // namespace testd

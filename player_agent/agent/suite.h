#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "player_agent/agent/host.h"
#include "player_agent/lua/ref.h"

namespace testd {

/// A test's options, merged with those of its describes.
struct TestOptions {
  std::string scene;
  Preset preset;
  uint32_t frames = 600;
  std::optional<double> timeoutSeconds;
  std::vector<std::string> tags;
  int32_t priority = 0;
  std::optional<std::string> skip;
  std::optional<std::string> xfail;
  /// The option `requires`: labels that its player must have.
  StringMap needs;
  bool allowScriptErrors = false;
  /// "file:line: " of the declaration.
  std::string where;
  /// A message if the options are invalid, which makes the test an error.
  std::string problem;
  /// The options given that Orkige's own player ignores.
  std::vector<std::string> beyondOrkige;
  bool declaredByIt = false;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> retries;
  std::optional<std::string> quarantine;

  /// Reads the table that the vocabulary has checked.
  static TestOptions read(lua_State* lua, int table);

  /// Returns the options for a frameless group's afterAll, which inherits only the timeout.
  [[nodiscard]] TestOptions forAfterAll() const { return {.timeoutSeconds = timeoutSeconds}; }
};

enum class Hook { beforeAll, beforeEach, afterEach, afterAll };

/// The kinds of declaration in a test file. The vocabulary passes them by number.
enum class Declares : uint8_t { test, describe, hook };

/// A describe, or the file itself.
struct Group {
  Group* parent = nullptr;
  /// The names of its ancestors and its own, each followed by " > ".
  std::string prefix;
  /// The options that apply to its beforeAll and afterAll hooks when frameless tests share them.
  Preset preset;
  bool allowScriptErrors = false;
  std::array<std::vector<Ref>, 4> hooks;
  uint32_t line = 0;
  /// Whether a test or another describe is declared in it.
  bool hasMembers = false;
  /// The number of the afterAll run that follows its frameless tests. See Test::afterAllNumbers.
  uint32_t afterAllNumber = 0;

  /// Its beforeAll hooks have been started, so its afterAll hooks are due.
  bool entered = false;
  /// Whether a frameless test under it is selected. Only then is its afterAll reported.
  bool hasSelected = false;
  /// If a beforeAll failed or skipped, the verdict that every test in the group gets.
  std::optional<Verdict> forced;

  [[nodiscard]] const std::vector<Ref>& hooksOf(Hook kind) const {
    return hooks.at(static_cast<size_t>(kind));
  }
  [[nodiscard]] bool contains(const Group* other) const;
};

struct Test {
  std::string name;
  uint32_t line = 0;
  Group* group = nullptr;
  Ref body;
  std::shared_ptr<const TestOptions> options;
  /// For a play-mode test: the number in the name of its run of each afterAll around it, innermost first.
  std::vector<uint32_t> afterAllNumbers;

  /// Unless an option gives it, the seed of math.random comes from the name, so earlier tests do not matter.
  [[nodiscard]] uint64_t seed(uint64_t fileSeed) const;
};

/// What one pass over a test file declared.
class Suite {
 public:
  /// One call of `test`, `describe` or a hook.
  struct Call {
    Declares kind;
    /// The index of the group that the call was made in.
    uint32_t group;
    uint32_t nameBytes;
    uint32_t line;
  };

  Suite() : groups_(1) { groups_[0] = std::make_unique<Group>(); }

  /// Groups are numbered from 0, which is the file. Too long a name, or too many tests, throws ScriptError.
  size_t addGroup(size_t parent, std::string_view name, TestOptions options, uint32_t line = 0);
  void addHook(size_t group, Hook kind, Ref function, uint32_t line = 0);
  /// A duplicate name gets a suffix such as " [2]".
  void addTest(size_t group, std::string_view name, uint32_t line, Ref body,
               std::shared_ptr<const TestOptions> options);

  /// Call this after the file has run, and before `afterAllName`.
  void numberAfterAlls();
  /// After a pass that declared only one test, gives it the name and numbers that it has in a full pass.
  void renameOnlyTest(std::string name, std::vector<uint32_t> afterAllNumbers);

  /// Lets go of every other test's function, so that what those hold does not count against this test's
  /// memory.
  void releaseAllBut(const std::string& name);

  [[nodiscard]] const std::vector<Call>& calls() const { return calls_; }
  [[nodiscard]] const std::vector<Test>& tests() const { return tests_; }
  [[nodiscard]] const std::vector<std::unique_ptr<Group>>& groups() const { return groups_; }
  [[nodiscard]] const Test* find(const std::string& name) const;

  [[nodiscard]] std::vector<Declaration> declarations(const std::string& file,
                                                      const Selection& selection) const;

  /// Returns the name under which a failure of `group`'s afterAll is reported when it runs after `test`. The
  /// hook runs once for the frameless tests and once for each play-mode test, and each run has its own name.
  [[nodiscard]] std::string afterAllName(const Group& group, const Test& test) const;

 private:
  std::vector<std::unique_ptr<Group>> groups_;
  std::vector<Test> tests_;
  std::vector<Call> calls_;
  /// Each name in use, as reports spell it, and how many tests have been declared with it.
  std::unordered_map<std::string, uint32_t> names_;
};

}  // namespace testd

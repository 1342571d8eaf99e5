#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "player_agent/agent/selector.h"
#include "player_agent/agent/steps.h"
#include "proto/wire/messages.h"

namespace testd {

/// The Lua state in which a file's frameless tests run. It may be in this process or behind a bridge.
class FileState {
 public:
  virtual ~FileState() = default;

  /// Declares the file in a fresh state, and fills in `tests` as listTests does. Returns a verdict if that
  /// fails.
  virtual std::optional<Verdict> declareAfresh(std::vector<Declaration>& tests) = 0;
  virtual Suite& suite() = 0;
  /// Runs the steps of `test`, or those that leave a describe after it. `name` is that of their result.
  virtual Verdict runSteps(TestSteps steps, const std::string& name, const Test& test,
                           const TestOptions& options) = 0;
  virtual void close() = 0;

  /// Reports that a test is starting. An empty name means that the file is being declared.
  virtual void announceStart(const std::string& name) = 0;
  virtual void send(LeaseEvent event) = 0;

  /// See StateRecovery. A state that cannot recover is declared again.
  virtual bool recover(const std::string& /*culprit*/, const Test& /*test*/) { return false; }
  virtual bool forgiveHooks(const Test& /*test*/) { return false; }
};

/// Declares a file, and runs its frameless tests as one group, one for each step.
///
/// A culprit is a test or an afterAll that timed out, ran out of memory or crashed. Every other result comes
/// from a Lua state in which the earlier tests have run but no culprit has. Restarting after each of many
/// culprits would take quadratic time. So a search pass then runs the rest of the group and reports only the
/// culprits that it finds, and a final pass runs the group without any of them.
class GroupRun {
 public:
  /// Keeps all three references. It adds the culprits, and the digest of the tests' names, to `lease`.
  GroupRun(FileState& state, Lease& lease, const Selector& selector)
      : state_(state), lease_(lease), selector_(selector) {}

  /// Runs the next step. Returns false once the file has been closed.
  bool advance();

 private:
  bool begin();
  bool end();
  void warnOfEmptyDescribes();
  void selectTests(const std::vector<Declaration>& declared);
  Verdict runSteps(TestSteps steps, const std::string& name, const Test& test, const TestOptions& options);
  void run(const Test& test);
  void search(const Test& test);
  void searchAfter(const Test& test);
  void leave(Group& group, const Test& last);
  void report(std::string name, Verdict verdict);

  FileState& state_;
  Lease& lease_;
  const Selector& selector_;
  std::vector<const Test*> group_;
  size_t next_ = 0;
  std::unordered_set<std::string> culprits_{lease_.without.begin(), lease_.without.end()};
  bool hasBegun_ = false;
  bool needsFreshState_ = true;

  bool searching_ = false;
  /// The index of the test at which the search resumes if it needs a fresh Lua state.
  size_t searchFrom_ = 0;
};

/// Fills `tests` with those of a file that has just been declared. Returns an error if their names differ
/// from those of an earlier pass.
std::optional<Verdict> listTests(const Suite& suite, const Lease& lease, const Selector& selector,
                                 std::vector<Declaration>& tests);

/// The error of a file that declared other tests than on its first pass.
Verdict declaredOtherTests(const std::string& file);

/// Returns the events that report an afterAll: its result if it failed, and otherwise only its warnings.
std::vector<LeaseEvent> hookEvents(LeaseId lease, const std::string& name, Verdict verdict);

}  // namespace testd

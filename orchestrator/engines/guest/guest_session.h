#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/engines/guest/guest_engine.h"
#include "orchestrator/engines/guest/guest_rules.h"
#include "orchestrator/engines/guest/guest_suite.h"
#include "orchestrator/engines/guest/guest_trace.h"
#include "proto/wire/messages.h"

namespace testd::guest {

/// What one play-mode test gave.
struct Played {
  Verdict verdict;
  std::shared_ptr<const Trace> trace;
  /// The result of each afterAll that ran.
  std::vector<Finished> hooks;
  /// The frames that were not drawn, and that a picture needs.
  std::set<uint32_t> undrawn;
  /// Whether the guest gave up for lack of those, so that the verdict means nothing.
  bool isVoid = false;
};

/// One test file inside a guest. It sends the guest the steps to run, and gives what comes back to a judge. A
/// hang or a crash becomes the verdict, and ends the engine's process.
class GuestSession {
 public:
  /// The engine must be waiting for a command. Keeps the references.
  GuestSession(GuestEngine& engine, const RunSettings& settings, const Lease& lease);

  /// Declares the whole file, and returns a verdict if that fails. If `withSources`, the suite knows the
  /// source of each test.
  std::optional<Verdict> declare(bool withSources);
  [[nodiscard]] const std::shared_ptr<GuestSuite>& suite() const { return suite_; }

  /// Runs the steps of a frameless test, or those that leave a describe after it.
  Verdict run(TestSteps steps, const Test& test, const TestOptions& options);

  struct PlayOptions {
    bool traces = false;
    bool picturesFailure = false;
    bool isSecondRun = false;
    /// For an engine that replays: the frames to draw, and one after which to end the process.
    bool drawsAll = false;
    std::set<uint32_t> drawn;
    uint32_t lastFrame = 0;
  };
  /// Plays a test, and ends the session. Unless `declare` was called, `known` is from an earlier session, and
  /// the guest declares only this test.
  Played play(std::shared_ptr<GuestSuite> known, const Test& test, const PlayOptions& options);

  /// Ends a session that has played no test.
  void close();

  /// Returns the coverage and the notes that the guest has sent since the last call.
  std::vector<LeaseEvent> takeEvents(LeaseId lease);
  /// Has the guest send the lines that can run in each of the game's scripts.
  void surveyScripts() { exchange({{"survey", true}}); }

  /// Whether the process was lost, and perhaps through no fault of the test's.
  [[nodiscard]] bool wasLostInDoubt() const { return wasLostInDoubt_; }

  /// The screen of the tests that choose none.
  StringMap screen;

 private:
  [[nodiscard]] Json declareCommand() const;
  Json runCommand(TestSteps steps, const Test& test);
  /// Sends a command, and handles messages until the guest is ready for the next.
  void exchange(const Json& command);
  void handle(const Message& message);
  void handleData(const Message& message);
  void handleProblem(const Message& message);
  void enterStep(const TestStep& step);
  void endCall(bool returnedFalse);
  void answerReview();
  void skipAsUnsupported(const std::string& reason);
  void keepScreenshot(const Message& message);
  void reportLoss(const EngineLost& loss);
  void endAfterAll();
  Verdict finish();
  [[nodiscard]] double timeoutSeconds() const;
  [[nodiscard]] bool plays() const { return test_ != nullptr && !test_->options->scene.empty(); }

  GuestEngine& engine_;
  const RunSettings& settings_;
  const std::string file_;
  const std::string source_;
  const bool recordsInput_;
  const uint64_t fileSeed_;
  const TestOptions noOptions_;
  GuestRules rules_;
  Judge judge_;
  std::shared_ptr<GuestSuite> suite_;
  bool isSpent_ = false;
  bool wasLostInDoubt_ = false;
  std::vector<CoverageRecord> coverage_;
  std::vector<Note> notes_;

  // These are of the current test.
  const Test* test_ = nullptr;
  TestSteps steps_;
  const TestStep* step_ = nullptr;
  uint32_t frames_ = 0;
  /// Once the test has needed what the engine lacks, its later errors mean nothing.
  std::optional<std::string> unsupported_;
  std::vector<Screenshot> screenshots_;
  std::optional<GuestTrace> trace_;
  uint64_t digest_ = 0;
  /// What is known before the end of a play-mode test.
  Played played_;
  /// The describe whose afterAll hooks are running after a play-mode test.
  const Group* leaving_ = nullptr;
};

}  // namespace testd::guest

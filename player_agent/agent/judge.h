#pragma once

#include <optional>
#include <string>
#include <vector>

#include "player_agent/agent/rules.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd {

struct TestOptions;

/// Collects the problems of one test in order, and turns them into a verdict. The first problem decides the
/// status, and later ones are appended to the message.
class Judge {
 public:
  /// The part of the test that is running. Messages name the hook that failed, and xfail covers only the
  /// body.
  enum class Phase { setUp, beforeAll, beforeEach, body, afterEach, afterAll, tearDown };

  /// Uses `rules` to classify errors from now on. It must stay valid for as long as errors are reported.
  void follow(Rulebook& rules) { rules_ = &rules; }

  /// `options` must stay valid until `finish`.
  void begin(const TestOptions& options);
  void enter(Phase phase);
  /// Overrides the test's option `allowScriptErrors` until the next phase.
  void allowScriptErrors(bool allowed) { allowsScriptErrors_ = allowed; }

  void print(std::string_view text) {
    output_.append(text);
    printed_.append(text);
  }
  /// What has been printed since the test began.
  [[nodiscard]] std::string printed() const { return BoundedText(printed_).take(); }
  /// Notes an error that the game caught, for the details of a failure. `frame` is 0 outside a scene.
  void caught(std::string message, uint64_t frame);
  void warn(std::string message);
  /// Adds a file for --update-snapshots to write. Too many of them are an error.
  void keepSnapshot(SnapshotFile file);
  /// Whether the test has the option `xfail` or `quarantine`. What such a test gets is no reference.
  [[nodiscard]] bool isKnownToFail() const;

  /// Notes that a verb is about to raise `message`. It counts at the next `review` if the game catches it.
  void refused(const std::string& message);
  /// Notes that t.skip is about to raise `message`.
  void skipped(std::string reason, const std::string& message);

  /// Records an error from the body or a hook: status `fail` for a failed assertion, otherwise `error`.
  void raised(Raised error);
  void error(Cause cause, Raised error);

  /// Records a game script's error, which counts at the next `review`. An error from an `init` is held until
  /// the body's first review, so that the body can still call t.expectScriptError for it.
  void scriptError(const Raised& error, std::string_view context);
  void expectScriptError(std::string text, std::string where);

  /// Evaluates the pending script errors. Returns the message to end this phase with, or null to continue.
  const std::string* review();

  /// Whether the test has failed or been skipped, so that only its cleanup should still run.
  [[nodiscard]] bool decided() const { return !problems_.empty() || skip_; }

  /// Returns the verdict so far, ignoring xfail.
  [[nodiscard]] Verdict standing() const;

  /// Removes the problems of an afterAll and returns them as a verdict, separate from the test's own.
  Verdict takeAfterAll();

  /// Ends the test. The verdict includes the test's output and warnings.
  Verdict finish();

 private:
  struct Problem {
    Status status;
    Cause cause;
    Phase phase;
    Raised what;
    Ruling ruling;
  };
  struct Expectation {
    std::string text;
    std::string where;
    bool met = false;
  };
  struct Unreviewed {
    Raised error;
    std::string context;
    /// Whether it was raised before the test's first step.
    bool inSetUp;
    bool allowed;
    Ruling ruling;
  };

  struct Caught {
    std::string message;
    uint64_t firstFrame;
    size_t times;
  };

  [[nodiscard]] std::string listCaught() const;
  Ruling rule(const Raised& error);
  void add(Status status, Cause cause, Raised what, Ruling ruling = {}, bool inSetUp = false);
  /// Adds `what` as a failure or as an error, according to `ruling`.
  void add(Raised what, Ruling ruling);
  void addHidden();
  void weigh();

  Rulebook* rules_ = nullptr;
  const TestOptions* options_ = nullptr;
  Phase phase_ = Phase::setUp;
  std::vector<Problem> problems_;
  size_t problemsBeforePhase_ = 0;
  std::vector<Unreviewed> unreviewed_;
  std::vector<Expectation> expected_;
  std::optional<std::string> skip_;
  std::string skipMessage_;
  bool allowsScriptErrors_ = false;
  bool mayHaveHidden_ = false;
  std::string lastRefusal_;
  std::vector<std::string> warnings_;
  std::vector<SnapshotFile> snapshots_;
  std::vector<Caught> caught_;
  BoundedText output_{limits::outputBytes};
  BoundedText printed_{limits::outputBytes};
};

}  // namespace testd

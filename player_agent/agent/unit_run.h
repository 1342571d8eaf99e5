#pragma once

#include <memory>

#include "player_agent/agent/session.h"
#include "player_agent/link/link.h"

namespace testd {

/// What a unit of work needs in order to run. All of it outlives the unit.
struct UnitContext {
  OpenedRun& run;
  Link& link;
  Watchdog& watchdog;
};

class FrameWatcher;

/// Has `watcher` record what the session prints and notes.
void feed(FrameWatcher& watcher, Session& session);

/// Executes one lease, a step at a time.
class UnitRun {
 public:
  enum class Next {
    /// Call `advance` again.
    step,
    /// Let the engine play a frame, then call `advance` again.
    frame,
    done,
  };

  UnitRun(UnitContext context, Lease lease) : context_(context), lease_(std::move(lease)) {}
  virtual ~UnitRun() = default;

  /// Runs the next step. After an exception, the unit must be discarded.
  virtual Next advance() = 0;

  [[nodiscard]] const UnitContext& context() const { return context_; }
  /// The lease, with what the unit has learned so far: the digest of the names, and the tests to leave out.
  [[nodiscard]] const Lease& lease() const { return lease_; }

 protected:
  /// Declares the file in a fresh session. Returns a verdict if that fails, or if the test names differ from
  /// those of an earlier pass. If the player dies meanwhile, the test named `blamed` gets the error.
  std::optional<Verdict> declare(std::string_view blamed);

  /// Like `declare`, for a play-mode lease. It may leave the file's other tests out of the session's suite.
  std::optional<Verdict> declareForTest();

  /// Returns a session for the lease's file, which has not been declared yet.
  [[nodiscard]] std::unique_ptr<Session> makeSession() const;

  /// See foregoneVerdict.
  [[nodiscard]] std::optional<Verdict> foregone(const Test& test) const;

  /// Reports that this test is starting. An empty name means that the file is being declared.
  void announce(const std::string& name);
  void watch(std::string_view name, const Test* test = nullptr);
  void report(std::string name, Verdict verdict, bool traceFollows = false) {
    context_.link.send({lease_.id, Finished{std::move(name), std::move(verdict), traceFollows}});
  }
  /// Reports an afterAll's result if it failed, and otherwise only its warnings.
  void reportHook(std::string name, Verdict verdict);

  /// Finishes the current test in the judge, and adds an error if the sandbox has been stopped.
  Verdict conclude(const Test& test);

  /// Ends the file's session, if there is one. If a finalizer then exceeds the timeout or the memory limit,
  /// that is an error of the file.
  void closeFile();

  UnitContext context_;
  Lease lease_;
  std::unique_ptr<Session> session_;
  std::vector<Declaration> declared_;
  /// Whether the next session measures coverage. A test that is run twice is counted once.
  bool countsLines_ = context_.run.settings.coverage && !lease_.secondRun;

 private:
  void openSession(std::string_view blamed);
};

/// For Lease::Kind::file and Lease::Kind::declare.
std::unique_ptr<UnitRun> makeFileRun(UnitContext context, Lease lease);

/// For Lease::Kind::play.
std::unique_ptr<UnitRun> makePlayRun(UnitContext context, Lease lease);

}  // namespace testd

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "orchestrator/schedule/determinism.h"
#include "orchestrator/schedule/run_event_queue.h"
#include "proto/results/labels.h"
#include "proto/wire/messages.h"

namespace testd {

class UnitWork;
namespace explore {
struct TrialResult;
}

/// What the units of one pass over a suite share.
struct SuitePass {
  Variant variant;
  const RunSettings& settings;
  RunEventQueue& events;
  /// The files and hooks that have a result. Two groups of one file may both run the same hook.
  std::set<std::pair<std::string, std::string>> undeclared;
};

/// One unit of work, as the scheduler queues and leases it: a file, a play-mode test, or a group of frameless
/// tests that need a player with further labels. unit_work.h has a type for each kind, to which this passes
/// its player's events.
class Unit {
 public:
  /// A test becomes an error once this many players have been lost while running it.
  static constexpr uint32_t mostLosses = 3;

  /// `lease` says what to do. Each try gives it a new id.
  Unit(SuitePass& pass, Lease lease, PlayOrder place);
  /// Makes a trial: a lease of the explorer's, whose outcome goes to `deliver` and not into the run's
  /// results.
  Unit(SuitePass& pass, Lease lease, PlayOrder place, std::function<void(explore::TrialResult)> deliver);
  ~Unit();

  /// Begins a try.
  [[nodiscard]] Lease nextLease(LeaseId id);

  void declare(Declared part);
  void start(const Started& started, const std::string& player);
  void finish(Finished finished, const std::string& player);
  void trace(Traced traced);
  void note(Noted noted);
  void warn(Warned warned) const;
  /// The player died, and as far as is known it was working on this unit.
  void lose(const Death& death, const std::string& player);
  /// Makes later tries confirm each start, so that a lost player is blamed on the right test.
  void confirmEachStart() { lease_.confirmStarts = true; }
  /// This is false once another try could not add any result.
  [[nodiscard]] bool worthRetrying() const;

  /// Ends the try, and makes each test that it left without a result an error. Returns whether the unit has
  /// to run again.
  bool close(const std::string& player);

  /// For a file that has been closed, returns the units that run the tests that it did not run itself. It
  /// skips the tests that no player of this pass can run.
  std::vector<std::unique_ptr<Unit>> spawn();

  [[nodiscard]] const std::vector<Declaration>& declared() const;
  [[nodiscard]] const Variant& variant() const { return pass_.variant; }
  /// Counts the selected tests that it knows of and that have no result, including those still to be spawned.
  [[nodiscard]] size_t outstanding() const;

  /// The key is unique in the run, and is the same after the run is resumed.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] UnitFinished settlement() const;

  [[nodiscard]] bool isFile() const { return isFile_; }
  [[nodiscard]] bool isTrial() const { return isTrial_; }
  [[nodiscard]] bool plays() const { return lease_.kind == Lease::Kind::play; }
  [[nodiscard]] const Lease& lease() const { return lease_; }
  [[nodiscard]] const StringMap& needs() const { return lease_.needs; }
  /// Names the player that had the first run of a determinism check, and so must not have the second. It is
  /// otherwise empty.
  [[nodiscard]] const std::string& avoids() const;

  PlayOrder order;
  /// How long the unit took in earlier runs.
  std::optional<double> expectedMs;
  /// This is false only for a file whose `spawn` has not been called yet.
  bool spawned = false;

 private:
  SuitePass& pass_;
  Lease lease_;
  const bool isFile_;
  const bool isTrial_ = false;
  std::unique_ptr<UnitWork> work_;
};

}  // namespace testd

#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "orchestrator/engines/guest/guest_session.h"
#include "player_agent/agent/selector.h"
#include "player_agent/link/link.h"

namespace testd::guest {

/// Runs the leases of one run in a guest, and keeps its tests apart.
///
/// A process is warm once it has run a session. Under Isolation::reset, a result from a warm process stands
/// only if it is not a failure. Otherwise the work is done again in a new process.
class GuestRunner {
 public:
  /// Keeps the references. Throws InputError if the project cannot be played.
  GuestRunner(GuestEngine& engine, Link& link, const Work& work);

  [[nodiscard]] const std::shared_ptr<const OpenRun>& run() const { return run_; }

  /// Throws Error if the engine does not start, and Abandoned.
  void take(const Lease& lease);

 private:
  class File;

  void runFile(Lease lease);
  void runPlay(const Lease& lease);
  /// Opens no session if the verdict is known beforehand.
  Played tryToPlay(const Lease& lease, bool needsNew, GuestSession::PlayOptions options);
  /// These two are for an engine that does not replay, and for one that does.
  Played playUntilTrusted(const Lease& lease);
  Played playAndExplain(const Lease& lease);
  /// Plays again for as long as the guest gives up for lack of frames that were not drawn.
  Played playDrawing(const Lease& lease, GuestSession::PlayOptions& options);
  void sendEvents(LeaseId lease);
  [[nodiscard]] std::optional<Verdict> foregone(const Lease& lease, const Test* test) const;
  /// Opens a session. Its process is new if `needsNew`, or if each test has its own.
  GuestSession& openSession(const Lease& lease, StringMap screen, bool needsNew, bool inMainScene);
  void announce(const Lease& lease, const std::string& name);

  GuestEngine& engine_;
  Link& link_;
  const std::shared_ptr<const OpenRun> run_;
  const RunSettings& settings_ = run_->settings;
  const Selector selector_{settings_.selection};
  const Project project_;
  const bool isolates_ =
      settings_.isolation == Isolation::process || settings_.checkDeterminism || engine_.replays();
  const bool tracesAll_ = settings_.trace == Tracing::all || settings_.checkDeterminism;
  std::optional<GuestSession> session_;
  /// Whether an earlier session ran in the process of the current one.
  bool isWarm_ = false;
  /// What each file declared, for its play-mode tests.
  NameMap<std::shared_ptr<GuestSuite>> suites_;
};

}  // namespace testd::guest

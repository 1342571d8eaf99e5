#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "proto/wire/messages.h"

namespace testd {

/// A lease, with the run that it belongs to.
struct Work {
  Lease lease;
  std::shared_ptr<const OpenRun> run;
};

/// A player's side of the conversation: where its work comes from and its events go. Every method may
/// be called from any thread, and only `wait` and `abandon` block.
class Link {
 public:
  virtual ~Link() = default;

  /// The next lease, if there is one. It can no longer be recalled.
  virtual std::optional<Work> take() = 0;

  virtual void send(LeaseEvent event) = 0;

  /// True while so much is unacknowledged that no new test should start.
  [[nodiscard]] virtual bool congested() const = 0;

  /// Returns when there may be something to do: the link is not congested and, if `forLease`, there is
  /// a lease to take. Also returns once it has ended.
  virtual void wait(bool forLease) = 0;

  /// Set once no more work will come: the code that the player should exit with.
  [[nodiscard]] virtual std::optional<int> ended() const = 0;

  /// The process is about to end because a test will not stop. Delivers what has been sent, as far as
  /// it can, and returns the exit code.
  virtual int abandon() = 0;
};

/// Dials the orchestrator at "unix:PATH" or a loopback "HOST:PORT". The link has its own threads, which
/// keep up the heartbeat and answer recalls. If it fails, it says why on stderr and ends with code 3.
/// Throws InputError for an address that it cannot use.
std::unique_ptr<Link> dialOrchestrator(const std::string& address, Hello hello);

}  // namespace testd

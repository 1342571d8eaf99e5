#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "orchestrator/scheduler/events.h"

namespace testd {

/// The orchestrator's end of one player's stream. Safe on any thread; no call blocks, and each does
/// nothing once the stream is over.
class PlayerStream {
 public:
  virtual ~PlayerStream() = default;

  virtual void send(const std::vector<Command>& commands) = 0;
  virtual void setHeartbeat(std::chrono::milliseconds period) = 0;
  /// `bytes` counts from the start of the stream.
  virtual void acknowledge(uint64_t bytes) = 0;
  /// Tells the player to go.
  virtual void close() = 0;
};

/// Called on the server's own threads, but in order for each player: `joined`, any number of `heard`,
/// then `left`.
class PlayerListener {
 public:
  virtual ~PlayerListener() = default;

  virtual void joined(PlayerId player, Hello hello, std::shared_ptr<PlayerStream> stream) = 0;
  /// No events is a heartbeat. `bytes` counts from the start of the stream.
  virtual void heard(PlayerId player, std::vector<LeaseEvent> events, uint64_t bytes) = 0;
  virtual void left(PlayerId player) = 0;
};

/// Serves the Players service of agent.proto.
class PlayerServer {
 public:
  /// Listens at once. Throws Error.
  PlayerServer(const std::string& address, PlayerListener& listener);
  PlayerServer(const PlayerServer&) = delete;
  PlayerServer& operator=(const PlayerServer&) = delete;
  /// Cuts any stream still open. The listener is not called after this.
  ~PlayerServer();

 private:
  struct Serving;
  std::unique_ptr<Serving> serving_;
};

}  // namespace testd

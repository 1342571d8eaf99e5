#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "orchestrator/engines/guest/guest_message.h"
#include "proto/base/file.h"

namespace testd::guest {

/// A connection to the debug port of Orkige's player, on this machine's loopback address. Each message is a
/// line of JSON with a `type`, whose other values are strings or lists of strings.
class DebugPort {
 public:
  /// Returns false if nothing listens there.
  bool connect(uint16_t port);
  [[nodiscard]] int descriptor() const { return socket_.get(); }
  /// Whether the other end has closed a connection that had been made.
  [[nodiscard]] bool isClosed() const { return isClosed_; }

  void send(const char* type, Json fields = Json::object());

  /// Returns the messages that have arrived, less those that the player streams unasked. Never waits.
  std::vector<Message> receive();

 private:
  Descriptor socket_;
  std::string unfinished_;
  bool isClosed_ = false;
};

/// Returns a port of the loopback address that is free at the moment. Throws Error.
uint16_t freePort();

}  // namespace testd::guest

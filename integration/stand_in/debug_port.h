#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "proto/base/file.h"

namespace testd::stand_in {

/// A loopback server that exchanges lines with one client at a time.
class DebugPort {
 public:
  /// Returns the port, which the system picks if `port` is 0, or nullopt if it cannot be used.
  std::optional<uint16_t> listen(uint16_t port);

  /// Waits up to `milliseconds` for something to happen, and then accepts a client and reads what has
  /// arrived. Returns whether there is a client.
  bool poll(int milliseconds);

  /// Takes the next whole line that `poll` has read.
  std::optional<std::string> nextLine();

  /// Does nothing if there is no client.
  void send(std::string_view bytes);

 private:
  Descriptor listener_;
  Descriptor client_;
  std::string received_;
};

}  // namespace testd::stand_in

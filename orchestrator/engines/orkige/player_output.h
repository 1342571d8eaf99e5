#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "orchestrator/engines/guest/message_reader.h"
#include "orchestrator/engines/stock_log.h"

namespace testd::guest {

/// Splits what Orkige's player writes into the guest's messages and the player's log. It does no I/O.
class PlayerOutput {
 public:
  void feed(std::string_view bytes);

  /// Returns the next message. See GuestEngine::next for the lines of the log.
  std::optional<Message> take() { return reader_.take(); }
  [[nodiscard]] bool hasMessage() const { return reader_.hasMessage(); }

  [[nodiscard]] const StockLog& log() const { return log_; }
  /// The debug port that the player says it listens on, or zero.
  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] bool saysPortInUse() const { return saysPortInUse_; }

 private:
  void takeLogLine(std::string_view raw);

  MessageReader reader_;
  StockLog log_;
  uint16_t port_ = 0;
  bool saysPortInUse_ = false;
};

}  // namespace testd::guest

#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "orchestrator/engines/guest/guest_message.h"
#include "orchestrator/engines/stock_log.h"

namespace testd::guest {

/// Splits what Orkige's player writes into the guest's messages and the player's log. It does no I/O.
class PlayerOutput {
 public:
  void feed(std::string_view bytes);

  /// Returns the next message. See GuestEngine::next for the lines of the log.
  std::optional<Message> take();
  [[nodiscard]] bool hasMessage() const { return !messages_.empty(); }

  [[nodiscard]] const StockLog& log() const { return log_; }
  /// The debug port that the player says it listens on, or zero.
  [[nodiscard]] uint16_t port() const { return port_; }
  [[nodiscard]] bool saysPortInUse() const { return saysPortInUse_; }

 private:
  void takeLine(std::string_view line);
  void takeLogLine(std::string_view raw);

  std::string unfinished_;
  std::deque<Message> messages_;
  StockLog log_;
  uint16_t port_ = 0;
  bool saysPortInUse_ = false;
};

}  // namespace testd::guest

#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "orchestrator/engines/guest/guest_message.h"

namespace testd::guest {

/// Picks a guest's messages out of what its engine writes. It does no I/O.
class MessageReader {
 public:
  /// Gets all other text, a line at a time and without its ending, and whether a message cut that line short.
  using TextHandler = std::function<void(std::string_view, bool)>;

  void feed(std::string_view bytes, const TextHandler& onText);
  /// Adds a message that stands for some of the other text.
  void add(Message message) { messages_.push_back(std::move(message)); }

  std::optional<Message> take();
  [[nodiscard]] bool hasMessage() const { return !messages_.empty(); }

 private:
  void takeLine(std::string_view line, const TextHandler& onText);

  std::string unfinished_;
  std::deque<Message> messages_;
};

}  // namespace testd::guest

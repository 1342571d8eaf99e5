#include "orchestrator/engines/guest/message_reader.h"

#include <utility>

#include "proto/base/limits.h"

namespace testd::guest {

void MessageReader::feed(std::string_view bytes, const TextHandler& onText) {
  constexpr size_t longestLine = 256 * limits::mib;
  while (!bytes.empty()) {
    const size_t end = bytes.find('\n');
    unfinished_ += bytes.substr(0, std::min(end, longestLine - unfinished_.size()));
    if (end == std::string_view::npos) return;
    takeLine(std::exchange(unfinished_, {}), onText);
    bytes.remove_prefix(end + 1);
  }
}

std::optional<Message> MessageReader::take() {
  if (messages_.empty()) return std::nullopt;
  Message message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void MessageReader::takeLine(std::string_view line, const TextHandler& onText) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  const size_t mark = line.find(messageMark);
  if (mark > 0) onText(line.substr(0, mark), mark != std::string_view::npos);
  if (mark == std::string_view::npos) return;
  // A lost message could hide a failure.
  std::optional<Message> message = parseMessage(line.substr(mark + messageMark.size()));
  add(message ? std::move(*message)
              : Message{"fatal", {{"message", "a message of the guest's was damaged"}}});
}

}  // namespace testd::guest

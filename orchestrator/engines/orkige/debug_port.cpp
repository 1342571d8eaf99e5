#include "orchestrator/engines/orkige/debug_port.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

#include "orchestrator/engines/stock_log.h"
#include "proto/base/error.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

sockaddr_in loopback(uint16_t port) {
  return {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

}  // namespace

bool DebugPort::connect(uint16_t port) {
  Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const sockaddr_in address = loopback(port);
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) return false;
  // A message must be in the player's socket before the guest is told to go on.
  const int on = 1;
  ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // An orderly close would leave the port in TIME_WAIT, and the next player could not listen on it.
  const linger reset{.l_onoff = 1, .l_linger = 0};
  ::setsockopt(socket.get(), SOL_SOCKET, SO_LINGER, &reset, sizeof reset);
  socket_ = std::move(socket);
  return true;
}

void DebugPort::send(const char* type, Json fields) {
  fields["v"] = 1;
  fields["type"] = type;
  const std::string line = fields.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  if (::send(socket_.get(), line.data(), line.size(), MSG_NOSIGNAL) < 0) isClosed_ = true;
}

std::vector<Message> DebugPort::receive() {
  std::vector<Message> messages;
  if (!socket_) return messages;
  std::array<char, 64 * limits::kib> buffer;
  const ssize_t got = ::recv(socket_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
  if (got > 0) unfinished_.append(buffer.data(), static_cast<size_t>(got));
  if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) {
    isClosed_ = true;
    socket_ = Descriptor();
  }
  size_t start = 0;
  for (size_t end = 0; (end = unfinished_.find('\n', start)) != std::string::npos; start = end + 1) {
    const std::string_view line = std::string_view(unfinished_).substr(start, end - start);
    if (!containsAny(line, {R"("debug_break")", R"("record_saved")", R"("input_applied")"})) continue;
    // A script's message need not be UTF-8.
    Json fields = Json::parse(validUtf8(line), nullptr, /*allow_exceptions=*/false);
    if (fields.is_object()) messages.push_back({fields.value("type", ""), std::move(fields)});
  }
  unfinished_.erase(0, start);
  return messages;
}

uint16_t freePort() {
  const Descriptor socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  sockaddr_in address = loopback(0);
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (::bind(socket.get(), generic, size) != 0 || ::getsockname(socket.get(), generic, &size) != 0)
    throw Error("cannot find a free port for the engine: " + errnoText(errno), "name one with --engine-port");
  return ntohs(address.sin_port);
}

}  // namespace testd::guest

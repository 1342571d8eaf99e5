#include "integration/stand_in/debug_port.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>

namespace testd::stand_in {
namespace {

void enable(const Descriptor& socket, int level, int option) {
  const int on = 1;
  ::setsockopt(socket.get(), level, option, &on, sizeof(on));
}

}  // namespace

std::optional<uint16_t> DebugPort::listen(uint16_t port) {
  listener_ = Descriptor(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
  sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof(address);
  if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 4) != 0 ||
      ::getsockname(listener_.get(), generic, &size) != 0)
    return std::nullopt;
  return ntohs(address.sin_port);
}

bool DebugPort::poll(int milliseconds) {
  std::array<pollfd, 2> watched{{{listener_.get(), POLLIN, 0}, {client_.get(), POLLIN, 0}}};
  if (::poll(watched.data(), watched.size(), milliseconds) <= 0) return static_cast<bool>(client_);

  // A second client is accepted, and closed at once.
  while (Descriptor accepted{::accept(listener_.get(), nullptr, nullptr)}) {
    if (client_) continue;
    client_ = std::move(accepted);
    enable(client_, IPPROTO_TCP, TCP_NODELAY);
    received_.clear();
  }
  std::array<char, 4096> buffer{};
  while (client_) {
    const ssize_t count = ::recv(client_.get(), buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count < 0 && errno == EAGAIN) break;
    if (count > 0) {
      received_.append(buffer.data(), static_cast<size_t>(count));
    } else {
      client_ = Descriptor();
    }
  }
  return static_cast<bool>(client_);
}

std::optional<std::string> DebugPort::nextLine() {
  const size_t end = received_.find('\n');
  if (end == std::string::npos) return std::nullopt;
  std::string line = received_.substr(0, end);
  received_.erase(0, end + 1);
  return line;
}

void DebugPort::send(std::string_view bytes) {
  if (client_) ::send(client_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

}  // namespace testd::stand_in

#include "proto/base/file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "proto/base/error.h"

namespace testd {

Descriptor::~Descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

int writeAll(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno == EAGAIN) {
      pollfd writable{fd, POLLOUT, 0};
      ::poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return errno;
    }
  }
  return 0;
}

void occupyStandardDescriptors() {
  for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
    if (::fcntl(fd, F_GETFD) < 0) ::open("/dev/null", O_RDWR);
  }
}

void raiseDescriptorLimit() {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

std::string environmentValue(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

TempFolder::TempFolder() {
  // A socket's whole path has to fit in 107 bytes, and gRPC reads an address as a URI.
  constexpr size_t longestParent = 60;
  for (const std::string& parent : {environmentValue("TMPDIR"), std::string("/tmp")}) {
    if (!parent.starts_with('/') || parent.size() > longestParent) continue;
    if (parent.find_first_of("%?# ") != std::string::npos) continue;
    std::string pattern = parent + "/orkige-testd-XXXXXX";
    if (::mkdtemp(pattern.data()) != nullptr) {
      path_ = pattern;
      return;
    }
  }
  throw Error("cannot make a folder in /tmp: " + errnoText(errno),
              "set TMPDIR to a writable folder with a short, plain path");
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void TempFolder::write(const std::string& name, std::string_view bytes) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  const Descriptor fd(::open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  const int problem = fd ? writeAll(fd.get(), bytes) : errno;
  if (problem != 0) throw Error("cannot write " + file.string() + ": " + errnoText(problem));
}

}  // namespace testd

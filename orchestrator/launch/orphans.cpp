#include "orchestrator/launch/orphans.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "proto/base/text.h"

namespace testd {
namespace {

std::set<pid_t> children() {
  std::set<pid_t> found;
  siginfo_t any{};
  if (::waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return found;

  // Not every kernel has /proc/PID/task/TID/children.
  std::error_code problem;
  for (std::filesystem::directory_iterator entry("/proc", problem), end; !problem && entry != end;
       entry.increment(problem)) {
    const auto pid = parseInteger(entry->path().filename().native());
    std::string line;
    if (!pid || !std::getline(std::ifstream(entry->path() / "stat"), line, '\0')) continue;
    // "pid (name) state parent ...", where the name may hold anything.
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    char state = 0;
    pid_t parent = 0;
    if (fields >> state >> parent && parent == ::getpid()) found.insert(static_cast<pid_t>(*pid));
  }
  return found;
}

}  // namespace

Orphans::Orphans() : earlier_(children()) { ::prctl(PR_SET_CHILD_SUBREAPER, 1); }

Orphans::~Orphans() {
  end();
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
}

void Orphans::end(std::set<pid_t> spared) const {
  spared.insert(earlier_.begin(), earlier_.end());
  // Each round of deaths hands over the next generation.
  for (bool more = true; more;) {
    more = false;
    for (const pid_t child : children()) {
      if (spared.contains(child) || ::kill(child, SIGKILL) != 0) continue;
      while (::waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
      more = true;
    }
  }
}

}  // namespace testd

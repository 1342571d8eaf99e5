#pragma once

#include <sys/types.h>

#include <set>

namespace testd {

/// While it lives, this process inherits each descendant whose parent dies. So none gets away, not even
/// one that has left its process group or session.
class Orphans {
 public:
  /// The children that this process has now are not its business.
  Orphans();
  Orphans(const Orphans&) = delete;
  Orphans& operator=(const Orphans&) = delete;
  /// Ends all that are left.
  ~Orphans();

  /// Kills and waits for every child that is not `spared`, and for all that those have started.
  void end(std::set<pid_t> spared = {}) const;

 private:
  std::set<pid_t> earlier_;
};

}  // namespace testd

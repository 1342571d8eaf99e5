#include "proto/base/version.h"

#include <sys/utsname.h>

namespace testd {

const char* version() { return TESTD_VERSION; }

const char* architecture() {
  static const utsname system = [] {
    utsname answer{};
    ::uname(&answer);
    return answer;
  }();
  return system.machine;
}

}  // namespace testd

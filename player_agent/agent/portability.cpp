#include "player_agent/agent/portability.h"

#include "player_agent/agent/session.h"

namespace testd {

std::vector<std::string> findUnportable(Session& /*session*/, const Test& test) {
  return test.options->unportable;
}

}  // namespace testd

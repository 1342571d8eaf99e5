#include "player_agent/player/player.h"
#include "proto/base/error.h"

namespace testd {
namespace {

[[noreturn]] void refuse() {
  throw Error(
      "this player was built with ORKIGE_SCRIPTING=OFF: it has no Lua, so it can give no verdict on Lua "
      "tests",
      "build with -DORKIGE_SCRIPTING=ON");
}

}  // namespace

int runTests(const StandaloneOptions& /*options*/) { refuse(); }
int serveAsAgent(const DialOptions& /*options*/) { refuse(); }
int printApiReference() { refuse(); }
const char* buildDescription() { return "headless, built without scripting"; }

}  // namespace testd

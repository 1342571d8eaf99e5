#include "orchestrator/reports/ci_reports.h"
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

int runTests(const StandaloneOptions& options) {
  // Replaces an earlier run's JUnit file.
  const CiReports reports(options.reports, options.project, {options.output.artifact.report});
  refuse();
}

int serveAsAgent(const DialOptions& /*options*/) { refuse(); }
int serveAsBridge(int /*argc*/, char** /*argv*/) { refuse(); }
int printApiReference() { refuse(); }
int printApiDefinitions() { refuse(); }
std::string buildDescription() { return "headless, built without scripting"; }

}  // namespace testd

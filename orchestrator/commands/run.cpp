#include <unistd.h>

#include "orchestrator/commands/local_run.h"
#include "proto/base/text.h"
#include "proto/console/console.h"
#include "proto/project/discovery.h"
#include "proto/project/project.h"

namespace testd {

int runCommand(const SuiteOptions& suite, const RunOptions& options) {
  const std::time_t started = std::time(nullptr);
  const Project project = openProject(suite.project);
  Discovery found =
      suite.settings.smokeFrames > 0 ? discoverSmoke(*project.content) : discoverTests(*project.content);
  auto artifact = std::make_unique<Artifact>(options.artifact, started);

  std::string command = shellQuote(suite.program) + " run --project " + shellQuote(suite.project);
  if (!suite.player.empty()) command += " --player " + shellQuote(suite.player);
  if (suite.stockPlayer) command += " --stock-player " + shellQuote(*suite.stockPlayer);
  Console console({.terminal = Terminal::detect(STDOUT_FILENO, options.colour),
                   .quiet = options.quiet,
                   .verbose = options.verbose,
                   .project = suite.project,
                   .command = command,
                   .report = artifact->path(),
                   .runner = counted(playerCount(suite), suite.stockPlayer ? "stock player" : "player")},
                  project.content);
  RunLog log(std::move(artifact), console, suite.exitPolicy);
  log.begin(project, found, suite.settings, started);
  return runLocally(suite, {.open = {0, project.location, suite.settings}, .files = std::move(found.files)},
                    log);
}

}  // namespace testd

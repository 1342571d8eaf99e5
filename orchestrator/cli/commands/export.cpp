#include <fmt/core.h>
#include <unistd.h>

#include "orchestrator/cli/commands/check.h"
#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/project/payload.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/project/project.h"

namespace testd {

namespace {

struct ExportOptions {
  std::string project = ".";
  std::string output;
};

int exportGame(const ExportOptions& options) {
  if (options.output.empty()) throw InputError("export needs -o DIR", "name a new or empty folder");
  const Project project = openProject(options.project);
  Payload payload = planPayload(project);
  std::ranges::move(findingsOf(project), std::back_inserter(payload.warnings));
  for (const std::string& warning : payload.warnings) {
    writeAll(STDERR_FILENO, "warning: " + printable(warning) + "\n");
  }
  const size_t bytes = writePayload(project, payload, options.output);
  writeAll(STDOUT_FILENO, fmt::format("{}: {}, {}, in {}\n", printable(project.manifest.name),
                                      counted(payload.files.size() + 1, "file"), counted(bytes, "byte"),
                                      printable(options.output)));
  return exitPassed;
}

}  // namespace

CommandSpec exportCommand() {
  const auto options = std::make_shared<ExportOptions>();
  return {"export",
          "Write the files that the game ships, without its tests",
          {projectFlag(options->project),
           flag::text("-o,--output", "DIR", options->output, "A new or empty folder")},
          "",
          [options](const Given&) { return exportGame(*options); }};
}

}  // namespace testd

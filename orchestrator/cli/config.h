#pragma once

#include "orchestrator/cli/command_line.h"

/// Reads options from a TOML file whose keys are the long names of flags. The command line overrides it.
namespace testd {

/// Adds --config FILE.
void addConfigFlag(CommandSpec& command);

/// Makes a command read the orkige-test.toml of the project that locateProject finds. With `projectRequired`,
/// it reads none unless --project is given. The file may hold only the keys that a project is allowed to set,
/// and those for which this command has no flag are ignored, except for an `engine` other than the headless
/// one. With `anyEngine` that is ignored too.
void addSuiteConfig(CommandSpec& command, bool projectRequired = false, bool anyEngine = false);

}  // namespace testd

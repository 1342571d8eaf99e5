#pragma once

#include <string>

#include "orchestrator/cli/command_line.h"

/// The commands of orkige-testd. Each owns the options that its flags fill.
namespace testd {

/// `program` is this executable's name, as the user typed it.
CommandSpec runCommand(const std::string& program);
CommandSpec checkCommand(const std::string& program);
CommandSpec exploreCommand(const std::string& program);
CommandSpec listCommand();
CommandSpec mergeCommand();
CommandSpec reportCommand();
CommandSpec traceCommand();
CommandSpec replayCommand();
CommandSpec historyCommand();
CommandSpec exportCommand();
CommandSpec initCommand();

CommandSpec serveCommand();
CommandSpec workerCommand();
CommandSpec statusCommand();
CommandSpec playersCommand();
CommandSpec cancelCommand();
CommandSpec credentialsCommand();

/// This command is hidden from the help, because only --stock-player starts it.
CommandSpec bridgeCommand();

}  // namespace testd

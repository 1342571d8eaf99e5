#include <openssl/crypto.h>

#include "orchestrator/cli/commands/commands.h"
#include "proto/base/error.h"
#include "proto/base/version.h"

namespace testd {
namespace {

int orchestrate(int argc, char** argv) {
  // gRPC's threads may outlive main, and must not find OpenSSL taken apart.
  ::OPENSSL_init_crypto(OPENSSL_INIT_NO_ATEXIT, nullptr);
  const CommandSpec program{
      .name = "orkige-testd",
      .help = "Runs the Lua tests of an Orkige or LÖVE game, sharded across player processes.",
      .footer =
          "Examples:\n"
          "  orkige-testd run my-game                      every test, on all CPUs\n"
          "  orkige-testd run my-game --test-filter jump   those with \"jump\" in their file or name\n"
          "  orkige-testd run my-game --watch              again on each save\n"
          "  orkige-testd run --help                       all the flags of a command"};
  return runCommandLine(program, version(),
                        {runCommand(argv[0]), checkCommand(argv[0]), exploreCommand(argv[0]), listCommand(),
                         mergeCommand(), reportCommand(), traceCommand(), replayCommand(), historyCommand(),
                         exportCommand(), initCommand(), serveCommand(), workerCommand(), statusCommand(),
                         playersCommand(), cancelCommand(), credentialsCommand(), bridgeCommand()},
                        argc, argv);
}

}  // namespace
}  // namespace testd

int main(int argc, char** argv) { return testd::runProgram(testd::orchestrate, argc, argv); }

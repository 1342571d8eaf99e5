#include "orchestrator/commands/options.h"
#include "proto/base/version.h"
#include "proto/console/command_line.h"

namespace testd {
namespace {

constexpr int mostPlayers = 1024;

void addSeconds(CLI::App& command, const std::string& flag, double& seconds, const std::string& help) {
  const auto set = [flag, &seconds](const std::string& value) {
    try {
      seconds = parseSeconds(value);
    } catch (const InputError& error) {
      throw InputError(flag + " cannot be \"" + value + "\"", error.what());
    }
  };
  command.add_option_function<std::string>(flag, set, help)->type_name("SECONDS")->group("Players");
}

void addProject(CLI::App& command, std::string& project) {
  command
      .add_option("project,--project", project, "The game's folder or .orkproj file (default: this folder)")
      ->type_name("PATH");
}

void addSuite(CLI::App& command, SuiteOptions& suite, std::string& logLevel) {
  addProject(command, suite.project);
  cli::addSettings(command, suite.settings, suite.exitPolicy);
  const auto setPlayers = [&suite](const std::string& value) {
    const int64_t count = parseInteger(value).value_or(0);
    if (count < 1 || count > mostPlayers) {
      throw InputError("-j cannot be \"" + value + "\"",
                       "it takes a number of players from 1 to " + std::to_string(mostPlayers));
    }
    suite.players = static_cast<size_t>(count);
  };
  command
      .add_option_function<std::string>("-j,--jobs", setPlayers,
                                        "How many players to start (default: one for each CPU)")
      ->type_name("N")
      ->group("Players");
  command.add_option("--player", suite.player, "Another program that hosts the agent")
      ->type_name("PATH")
      ->group("Players");
  addSeconds(command, "--heartbeat-timeout", suite.heartbeatTimeoutSeconds,
             "A player that is silent for this long is lost (default 10)");
  addSeconds(command, "--connect-timeout", suite.connectTimeoutSeconds,
             "How long a new player has to dial in (default 10)");
  command.add_option("--log-level", logLevel, "What the orchestrator logs to stderr (default warn)")
      ->check(CLI::IsMember({"debug", "info", "warn", "off"}))
      ->type_name("LEVEL")
      ->group("Players");
  command.footer(cli::exitCodes);
}

int orchestrate(int argc, char** argv) {
  CLI::App app("Runs an Orkige game's Lua tests, sharded across player processes.", "orkige-testd");
  app.set_version_flag("--version", std::string("orkige-testd ") + version(), "Print the version and exit");
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.get_formatter()->column_width(32);
  app.require_subcommand(0, 1);

  SuiteOptions suite{.program = argv[0], .settings = settingsFromEnvironment()};
  std::string logLevel = "warn";
  int exitCode = exitBadInput;
  const auto addCommand = [&](const std::string& name, const std::string& help,
                              const std::function<int()>& body) {
    return app.add_subcommand(name, help)->final_callback([&exitCode, &logLevel, body] {
      startLogging(logLevel);
      exitCode = body();
    });
  };

  RunOptions runOptions;
  CLI::App* run = addCommand("run", "Run the tests and write the artifact",
                             [&] { return runCommand(suite, runOptions); });
  addSuite(*run, suite, logLevel);
  cli::addOutput(*run, runOptions);

  ListOptions listOptions;
  CLI::App* list = addCommand("list", "Name the tests without running them",
                              [&] { return listCommand(suite, listOptions); });
  list->add_flag("--json", listOptions.json, "Print one JSON object for each test");
  list->add_flag("--portable", listOptions.portable,
                 "Name only the tests that Orkige's own player cannot run, and why");
  addSuite(*list, suite, logLevel);

  app.footer(
      "Examples:\n"
      "  orkige-testd run my-game                      every test, on all CPUs\n"
      "  orkige-testd run my-game --test-filter jump   those with \"jump\" in their file or name\n"
      "  orkige-testd run --help                       all the flags of a command");

  if (const auto early = cli::parse(app, argc, argv)) return *early;
  if (app.get_subcommands().empty()) std::cerr << app.help();
  return exitCode;
}

}  // namespace
}  // namespace testd

int main(int argc, char** argv) { return testd::runProgram(testd::orchestrate, argc, argv); }

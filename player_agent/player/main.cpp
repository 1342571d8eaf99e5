#include <unistd.h>

#include "player_agent/player/player.h"
#include "proto/base/version.h"
#include "proto/console/command_line.h"

namespace testd {
namespace {

void addAgentOptions(CLI::App& app, CLI::Option* agent, DialOptions& dial) {
  const auto addLabel = [&dial](const std::string& value) {
    try {
      parsePair(value, dial.labels);
    } catch (const InputError& error) {
      throw InputError("--label cannot be \"" + value + "\"", error.what());
    }
  };
  const std::string group = "With --agent";
  app.add_option("--name", dial.name, "What records call this player")
      ->type_name("NAME")
      ->needs(agent)
      ->group(group);
  app.add_option_function<std::string>("--label", addLabel, "A label that a run can require")
      ->type_name("KEY=VALUE")
      ->trigger_on_parse()
      ->needs(agent)
      ->group(group);
}

int play(int argc, char** argv) {
  CLI::App app(
      "A headless Orkige player for tests. It runs a project's suite by itself, or works for orkige-testd.",
      "orkige_player");
  app.set_version_flag("--version",
                       std::string("orkige_player ") + version() + " (" + buildDescription() + ")",
                       "Print the version and exit");
  app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  app.get_formatter()->column_width(32);

  StandaloneOptions options{.command = shellQuote(argv[0]) + " --run-tests",
                            .settings = settingsFromEnvironment()};
  DialOptions dial{.name = "player-" + std::to_string(::getpid())};
  app.add_option("--project", options.project, "The game's folder or .orkproj file")->type_name("PATH");
  bool runsTests = false;
  bool reference = false;
  app.add_flag("--run-tests", runsTests, "Run the project's tests in this process");
  app.add_flag("--frameless", options.frameless,
               "Play no frames: each play-mode test is an error that says so");
  auto* agent = app.add_option("--agent", dial.address,
                               "Dial orkige-testd at unix:PATH or HOST:PORT and run what it hands out")
                    ->type_name("ADDR");
  app.add_flag("--api-reference", reference, "Print the Lua API, and how real each name is, as Markdown");
  cli::addSettings(app, options.settings, options.exitPolicy);
  cli::addOutput(app, options);
  const std::vector<CLI::Option*> notForAgents = app.get_options();
  addAgentOptions(app, agent, dial);
  app.footer(std::string("Example:\n  orkige_player --project my-game --run-tests --test-filter jump\n\n") +
             cli::exitCodes);

  if (const auto early = cli::parse(app, argc, argv)) return *early;
  if (reference) return printApiReference();
  if (*agent) {
    for (const CLI::Option* option : notForAgents) {
      if (option == agent || option->count() == 0) continue;
      throw InputError(option->get_name() + " has no effect with --agent",
                       "the project and its settings come with each run");
    }
    return serveAsAgent(dial);
  }
  if (!runsTests) {
    throw InputError("nothing to do: this player is headless, and only runs tests",
                     "orkige_player --project FOLDER --run-tests; see --help");
  }
  if (options.project.empty())
    throw InputError("--run-tests needs --project", "name the game's folder or its .orkproj file");
  if (options.frameless) options.command += " --frameless";
  return runTests(options);
}

}  // namespace
}  // namespace testd

int main(int argc, char** argv) { return testd::runProgram(testd::play, argc, argv); }

#include "orchestrator/bridge/bridge.h"
#include "orchestrator/commands/options.h"
#include "orchestrator/commands/player_choice.h"
#include "proto/base/version.h"
#include "proto/console/command_line.h"

namespace testd {
namespace {

constexpr int mostPlayers = 1024;
constexpr uint32_t usualSmokeFrames = 120;
constexpr int mostSmokeFrames = 1'000'000;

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

void addSmoke(CLI::App& command, uint32_t& frames) {
  const std::string group = "Without tests";
  auto* smoke = command
                    .add_flag_callback(
                        "--smoke", [&frames] { frames = frames > 0 ? frames : usualSmokeFrames; },
                        "Compile every script and play every scene, in place of the tests")
                    ->group(group);
  const auto setFrames = [&frames](const std::string& value) {
    const int64_t count = parseInteger(value).value_or(0);
    if (count < 1 || count > mostSmokeFrames) {
      throw InputError("--smoke-frames cannot be \"" + value + "\"",
                       "it takes a number of frames from 1 to " + std::to_string(mostSmokeFrames));
    }
    frames = static_cast<uint32_t>(count);
  };
  command
      .add_option_function<std::string>("--smoke-frames", setFrames,
                                        "How long each scene plays (default 120)")
      ->type_name("N")
      ->needs(smoke)
      ->group(group);
}

void addStockPlayer(CLI::App& command, std::optional<std::string>& stockPlayer) {
  command
      .add_option_function<std::string>(
          "--stock-player", [&stockPlayer](const std::string& value) { stockPlayer = value; },
          "Run each file on Orkige's own player: a path, a wrapper script or a command line")
      ->type_name("CMD")
      ->group("Players");
}

void addReport(CLI::App& command, ReportOptions& options) {
  command.add_option("artifact", options.artifact, "A run's .jsonl file, ours or Orkige's")
      ->type_name("FILE")
      ->required();
  command
      .add_option_function<std::string>(
          "--against", [&options](const std::string& value) { options.against = value; },
          "List the verdicts that differ in this other run")
      ->type_name("FILE");
}

void addExport(CLI::App& command, ExportOptions& options) {
  addProject(command, options.project);
  command.add_option("-o,--output", options.output, "A new or empty folder")->type_name("DIR")->required();
}

/// Left out of the help: `run --stock-player` starts it.
void addBridge(CLI::App& command, BridgeOptions& options) {
  command.group("");
  command.add_option("--stock-player", options.stockPlayer, "Orkige's own player")
      ->type_name("CMD")
      ->required();
  command.add_option("--agent", options.address, "The orchestrator")->type_name("ADDR")->required();
  command.add_option("--name", options.name, "What records call this player")->type_name("NAME");
  command.add_option("--scratch", options.scratch, "The launcher's temporary folder")->type_name("DIR");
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
  CLI::App* run = addCommand("run", "Run the tests and write the artifact", [&] {
    requireStockCanRun(suite, [&](const char* flag) {
      const CLI::Option* option = app.get_subcommand("run")->get_option_no_throw(flag);
      return option != nullptr && option->count() > 0;
    });
    return runCommand(suite, runOptions);
  });
  addSuite(*run, suite, logLevel);
  addStockPlayer(*run, suite.stockPlayer);
  addSmoke(*run, suite.settings.smokeFrames);
  cli::addOutput(*run, runOptions);

  ListOptions listOptions;
  CLI::App* list = addCommand("list", "Name the tests without running them",
                              [&] { return listCommand(suite, listOptions); });
  list->add_flag("--json", listOptions.json, "Print one JSON object for each test");
  list->add_flag("--portable", listOptions.portable,
                 "Name only the tests that Orkige's own player cannot run, and why");
  addSuite(*list, suite, logLevel);

  ReportOptions reportOptions;
  addReport(*addCommand("report", "Show a run's failures, or how two runs differ",
                        [&] { return reportCommand(reportOptions); }),
            reportOptions);

  ExportOptions exportOptions;
  addExport(*addCommand("export", "Write the files that the game ships, without its tests",
                        [&] { return exportCommand(exportOptions); }),
            exportOptions);

  BridgeOptions bridgeOptions;
  addBridge(*addCommand("bridge", "Work for an orchestrator with Orkige's own player",
                        [&] { return runBridge(bridgeOptions); }),
            bridgeOptions);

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

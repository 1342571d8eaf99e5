#include "orchestrator/cli/config.h"
#include "orchestrator/project/test_paths.h"
#include "orchestrator/reports/stale_reports.h"
#include "player_agent/player/player.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/base/version.h"
#include "proto/results/labels.h"

namespace testd {
namespace {

/// Throws InputError if any of `flags` was given, except --label, which both modes accept.
void refuseAny(const Flags& flags, const Given& given, const char* problem, const char* hint) {
  for (const Flag& flag : flags) {
    if (flag.name() != "--label" && given.contains(flag.name()))
      throw InputError(flag.name() + problem, hint);
  }
}

int play(int argc, char** argv) {
  if (argc > 1 && std::string_view(argv[1]) == "--bridge") return serveAsBridge(argc - 1, argv + 1);
  StandaloneOptions options{.command = shellQuote(argv[0]) + " --run-tests",
                            .settings = settingsFromEnvironment()};
  bool runsTests = false;
  bool reference = false;
  bool definitions = false;
  Flags alone{
      flag::text("--project", "PATH", options.project, "The game's folder or .orkproj file"),
      flag::toggle("--run-tests", runsTests, "Run the project's tests in this process"),
      flag::toggle("--frameless", options.frameless,
                   "Play no frames: each play-mode test is an error that says so"),
      flag::toggle("--api-reference", reference, "Print the Lua API, and how real each name is, as Markdown"),
      flag::toggle("--api-definitions", definitions,
                   "Print the Lua API with its types, for lua-language-server")};
  addSettingFlags(alone, options.settings, options.exitPolicy);
  addGroup(alone, "Verdict",
           {flag::toggle("--check-determinism", options.settings.checkDeterminism,
                         "Refused, since it takes two processes; =false overrides orkige-test.toml")});
  addOutputFlags(alone, options.output);
  addReportFlags(alone, options.reports);

  DialOptions dial{.name = defaultPlayerName()};
  Flags dialled = dialFlags(dial);
  dialled.insert(dialled.begin(),
                 flag::text("--agent", "ADDR", dial.endpoint.address,
                            "Dial orkige-testd at unix:PATH or HOST:PORT and run what it hands out"));

  CommandSpec program{
      .name = "orkige_player",
      .help =
          "A headless Orkige player for tests. It runs a project's suite by itself, or works for "
          "orkige-testd.",
      .flags = alone,
      .footer =
          std::string("Example:\n  orkige_player --project my-game --run-tests --test-filter jump\n\n") +
          exitCodesHelp};
  addGroup(program.flags, "As an agent", dialled);
  addSuiteConfig(program, /*projectRequired=*/true);
  program.prepare = [](const std::vector<std::string>& words, const Given& given) {
    if (!given.contains("--api-reference") && !given.contains("--api-definitions"))
      withdrawReportsNamedIn(words, {"--report"});
  };
  program.run = [&](const Given& given) {
    if (reference) return printApiReference();
    if (definitions) return printApiDefinitions();
    if (given.contains("--agent")) {
      refuseAny(alone, given, " has no effect with --agent",
                "the project and its settings come with each run");
      return serveAsAgent(dial);
    }
    refuseAny(dialled, given, " needs --agent", "see `orkige_player --help`");
    if (!runsTests) {
      throw InputError("nothing to do: this player is headless, and only runs tests",
                       "orkige_player --project FOLDER --run-tests; see --help");
    }
    if (options.project.empty())
      throw InputError("--run-tests needs --project", "name the game's folder or its .orkproj file");
    if (options.frameless) options.command += " --frameless";
    options.labels = dial.labels;
    for (const auto& label : options.labels) options.command += " --label " + shellQuote(labelText({label}));
    resolveTestPaths(given, options.project, options.settings);
    return runTests(options);
  };
  return runCommandLine(program, std::string(version()) + " (" + buildDescription() + ")", {}, argc, argv);
}

}  // namespace
}  // namespace testd

int main(int argc, char** argv) { return testd::runProgram(testd::play, argc, argv); }

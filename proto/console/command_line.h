#pragma once

#include <CLI/CLI.hpp>

#include <optional>
#include <string>
#include <vector>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/run_log.h"
#include "proto/results/settings.h"

/// The flags and manners that both programs share. Include it from a main.cpp only: CLI11 is slow to
/// compile, and is no dependency of this library.
namespace testd::cli {

inline constexpr const char* exitCodes =
    "Exit codes:\n"
    "  0    every selected test passed or was skipped\n"
    "  1    a test failed or errored, or a test file did not load\n"
    "  2    wrong usage, or the project cannot be read\n"
    "  3    no verdict can be trusted: no player, or a report that was not written\n"
    "  4    no test ran\n"
    "  130  interrupted (143 for SIGTERM)";

inline void addSettings(CLI::App& app, RunSettings& settings, ExitPolicy& policy) {
  for (const SettingOption& option : settingOptions()) {
    app.add_option_function<std::string>(
           option.flag, [&](const std::string& value) { applyOption(option, value, settings); }, option.help)
        ->type_name(option.valueName)
        ->trigger_on_parse()
        ->group("Selection and settings");
  }
  app.add_flag("--allow-empty", policy.allowEmpty, "Exit 0 rather than 4 when no test ran")->group("Verdict");
  app.add_flag("--strict", policy.strict, "Exit 1 when there is a warning")->group("Verdict");
}

/// Options needs `artifact`, `colour`, `quiet` and `verbose`.
template <class Options>
void addOutput(CLI::App& app, Options& options) {
  const std::string group = "Output";
  app.add_option("--report", options.artifact.report,
                 "Write the artifact here (default: tests-<utc>.jsonl in ORKIGE_TEST_REPORT_DIR, else in the "
                 "state folder)")
      ->type_name("FILE")
      ->group(group);
  app.add_option("--state-dir", options.artifact.stateDir,
                 "The state folder (default $XDG_STATE_HOME/orkige-testd)")
      ->type_name("DIR")
      ->group(group);
  app.add_option("--color", options.colour, "auto is a terminal, unless NO_COLOR is set")
      ->check(CLI::IsMember({"auto", "always", "never"}))
      ->type_name("WHEN")
      ->group(group);
  auto* quiet =
      app.add_flag("-q,--quiet", options.quiet, "Show only failures, warnings and the summary")->group(group);
  app.add_flag("-v,--verbose", options.verbose, "Show every test, and what passing tests printed")
      ->excludes(quiet)
      ->group(group);
}

/// Returns an exit code if the program has nothing more to do, as after --help. Throws InputError.
inline std::optional<int> parse(CLI::App& app, int argc, char** argv) {
  const auto innermost = [&]() -> CLI::App& {
    return app.get_subcommands().empty() ? app : *app.get_subcommands().front();
  };
  const auto seeHelp = [&] {
    const std::string command = &innermost() == &app ? "" : " " + innermost().get_name();
    return "see `" + app.get_name() + command + " --help`";
  };
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::Success& done) {
    return app.exit(done);
  } catch (const CLI::ParseError& error) {
    const std::vector<std::string> extras = app.remaining(true);
    if (extras.empty()) throw InputError(error.what(), seeHelp());
    std::vector<std::string> known;
    for (const CLI::Option* option : innermost().get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
    for (const CLI::App* command : innermost().get_subcommands({})) known.push_back(command->get_name());
    const std::string word = extras.front().substr(0, extras.front().find('='));
    const char* kind = word.starts_with('-')                     ? "unknown flag"
                       : innermost().get_subcommands({}).empty() ? "unexpected argument"
                                                                 : "unknown command";
    throw InputError(kind + (" \"" + word + "\""), didYouMean(word, known, seeHelp()));
  }
}

}  // namespace testd::cli

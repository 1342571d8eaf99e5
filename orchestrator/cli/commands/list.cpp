#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <map>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/cli/commands/local_players.h"
#include "orchestrator/cli/config.h"
#include "orchestrator/project/discovery.h"
#include "orchestrator/project/test_paths.h"
#include "orchestrator/reports/console/empty_run.h"
#include "orchestrator/reports/console/failure.h"
#include "orchestrator/reports/console/output_options.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/project/project.h"
#include "proto/results/jsonl.h"

namespace testd {
namespace {

struct ListOptions {
  SuiteOptions suite;
  bool json = false;
  /// Lists only the tests that the stock player, or the chosen real engine, cannot run, each with the reason.
  bool portable = false;

  [[nodiscard]] bool showsReasons() const { return portable || suite.players.engine.name == orkigeEngine; }
};

/// Collects the tests that the files declare, and prints warnings and errors to stderr.
class Collector final : public Reporter {
 public:
  explicit Collector(const Content& content) : sources_(&content) {}

  void declared(const std::string& file, const std::vector<Declaration>& tests) override {
    emptyRun.declared(file, tests);
    byFile[file] = tests;
  }

  void record(const Record& record) override {
    if (const auto* warning = std::get_if<WarningRecord>(&record)) {
      writeAll(STDERR_FILENO, "warning: " + printable(warning->message) + "\n");
    } else if (const auto* test = std::get_if<TestRecord>(&record); test != nullptr && !test->replaced) {
      writeAll(STDERR_FILENO, test->file.empty() ? "error: " + indented(test->verdict.message, "")
                                                 : "error: " + printable(test->file) + " did not load\n" +
                                                       explainFailure(*test, sources_, {}));
    }
  }

  std::map<std::string, std::vector<Declaration>> byFile;
  EmptyRunExplainer emptyRun;

 private:
  SourceCache sources_;
};

struct Listed {
  const std::string* file;
  const Declaration* test;
};

/// The selected tests, in the order in which one player runs them.
std::vector<Listed> inRunOrder(const std::vector<std::string>& files, Collector& collected) {
  std::vector<Listed> listed;
  std::map<PlayOrder, Listed> playing;
  for (uint32_t file = 0; file < files.size(); ++file) {
    uint32_t index = 0;
    for (const Declaration& test : collected.byFile[validUtf8(files[file])]) {
      if (!test.selected) continue;
      if (test.plays()) {
        playing.emplace(PlayOrder{test.priority, test.scene, file, index++}, Listed{&files[file], &test});
      } else {
        listed.push_back({&files[file], &test});
      }
    }
  }
  for (const auto& entry : playing) listed.push_back(entry.second);
  return listed;
}

void appendListed(std::string& out, const Listed& listed, const ListOptions& options) {
  const Declaration& test = *listed.test;
  if (options.portable && test.unportable.empty()) return;
  if (!options.json) {
    std::string why;
    if (options.showsReasons() && !test.unportable.empty()) {
      why = join(test.unportable, "; ");
      why = options.portable ? ": " + why : " (will be skipped: " + why + ")";
    }
    out += printable(testKey(*listed.file, test.name) + why) + "\n";
    return;
  }
  JsonLine line(out);
  line.text("file", *listed.file)
      .text("name", test.name)
      .integer("line", test.line)
      .textIfAny("scene", test.scene);
  line.textsIfAny("tags", test.tags).pairsIfAny("requires", test.needs);
  if (options.showsReasons()) line.textsIfAny("unportable", test.unportable);
  if (test.priority != 0) line.integer("priority", test.priority);
  if (const std::string shown = printable(*listed.file); shown != validUtf8(*listed.file))
    line.text("shownFile", shown);
  if (const std::string shown = printable(test.name); shown != test.name) line.text("shownName", shown);
}

int list(const ListOptions& options) {
  const SuiteOptions& suite = options.suite;
  const Project project = openProject(suite.project);
  const Discovery found = discover(*project.content, suite.settings);
  Collector collected(*project.content);
  RunLog log(nullptr, collected, suite.exitPolicy);
  log.begin(project, found, suite.settings, std::time(nullptr));
  Job job{.open = {0, project.location, suite.settings}, .files = found.files, .declareOnly = true};
  // Any player can list a file's tests, and one pass is enough.
  if (!isForLove(suite.settings)) job.open.settings.needs.clear();
  std::erase_if(job.open.settings.needs, [](const auto& label) { return label.first != "engine"; });
  job.open.settings.each.clear();
  job.open.settings.matrix.clear();
  job.open.settings.repeat = 1;
  job.open.settings.seeds = 0;
  job.open.settings.failFast = 0;
  const int exitCode = runLocally(
      suite.players, "list", [&] { return job; }, log);
  if (!ranToItsEnd(exitCode)) return exitCode;

  const std::vector<Listed> tests = inRunOrder(found.files, collected);
  std::string out;
  for (const Listed& listed : tests) appendListed(out, listed, options);
  print(options.json ? printableJson(out) : out);
  if (options.showsReasons() && !tests.empty()) {
    const auto portable =
        std::ranges::count_if(tests, [](const Listed& each) { return each.test->unportable.empty(); });
    const EngineOptions& engine = suite.players.engine;
    const std::string where =
        engine.isBridged() ? "under --engine " + engine.name : "on Orkige's own player with --stock-player";
    writeAll(STDERR_FILENO,
             fmt::format("{} of {} can run {}\n", portable, counted(tests.size(), "test"), where));
  }
  if (exitCode != exitNoTests) return exitCode;
  if (!tests.empty()) return exitPassed;
  writeAll(STDERR_FILENO, collected.emptyRun.explain(suite.settings.selection, suite.project));
  return exitNoTests;
}

}  // namespace

CommandSpec listCommand() {
  const auto options = std::make_shared<ListOptions>();
  Flags flags = suiteFlags(options->suite);
  flags.push_back(flag::toggle("--json", options->json, "Print one JSON object for each test"));
  flags.push_back(
      flag::toggle("--portable", options->portable,
                   "Name only the tests that --stock-player, or the --engine, cannot run, and why"));
  CommandSpec command{"list", "Name the tests without running them", flags, exitCodesHelp,
                      [options](const Given& given) {
                        resolveTestPaths(given, options->suite.project, options->suite.settings);
                        overrideProjectsChoice(options->suite, given);
                        settleEngine(options->suite.players, options->suite.settings, given);
                        startLogging(options->suite.logLevel);
                        return list(*options);
                      }};
  addSuiteConfig(command);
  return command;
}

}  // namespace testd

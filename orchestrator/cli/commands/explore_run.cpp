#include "orchestrator/cli/commands/explore_run.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/cli/commands/confirmation.h"
#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/explore/explorer.h"
#include "orchestrator/project/discovery.h"
#include "orchestrator/reports/report_file.h"
#include "orchestrator/reports/run_output.h"
#include "proto/base/folders.h"
#include "proto/base/text.h"
#include "proto/project/content.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

/// Keeps the records of the search, and shows its progress.
class SearchLog final : public Reporter {
 public:
  explicit SearchLog(Console& console) : console_(console) {}

  void record(const Record& record) override {
    const auto* test = std::get_if<TestRecord>(&record);
    if (const auto* coverage = std::get_if<CoverageRecord>(&record)) {
      lines.add(*coverage);
    } else if (const auto* summary = std::get_if<SummaryRecord>(&record)) {
      engine = summary->engine;
    } else if (test != nullptr && test->file.empty()) {
      cutBecause = test->verdict.message;
    } else if (const auto* finding = std::get_if<FindingRecord>(&record)) {
      add(*finding);
    } else if (!std::holds_alternative<MetaRecord>(record)) {
      others.push_back(record);
    }
  }

  void notice(const std::string& text) override {
    if (!text.starts_with(explore::progressMark)) return console_.notice(text);
    console_.setProgress(
        lines.total() == 0 ? text : fmt::format("{}, {} of {} lines", text, lines.reached(), lines.total()));
  }
  void flush() override { console_.flush(); }

  std::vector<FindingRecord> findings;
  std::vector<Record> others;
  LineCounts lines;
  std::string engine;
  std::string cutBecause;

 private:
  void add(const FindingRecord& finding) {
    // A server that was restarted searches again.
    if (!names_.insert(testKey(finding.file, finding.name)).second) return;
    // A server must not choose where a file is put.
    findings.emplace_back(finding).path = "tests/" + fs::path(finding.path).filename().string();
    if (!finding.isGoal()) console_.notice("found: " + finding.name);
  }

  Console& console_;
  std::set<std::string> names_;
};

/// Replaces each scene with its path in the project, which the user may have given from the current folder.
void resolveScenes(const Project& project, std::vector<std::string>& scenes) {
  for (std::string& scene : scenes) {
    std::error_code problem;
    const std::string inProject = normalPath(scene);
    const std::string fromHere = fs::relative(scene, project.folder(), problem);
    const std::string& path = project.content->exists(inProject) ? inProject : fromHere;
    if (!path.ends_with(".oscene") || !project.content->exists(path)) {
      std::vector<std::string> known = project.content->list("").files;
      std::erase_if(known, [](const std::string& each) { return !each.ends_with(".oscene"); });
      throw InputError(
          "--scene " + scene + " names no scene of this project",
          didYouMean(scene, known, known.empty() ? "it has none" : "give a path such as " + known.front()));
    }
    scene = path;
  }
}

/// Writes a test, and returns its path. A file that is there already stays, since the user may have edited
/// it.
std::string saveTest(const std::string& folder, const FindingRecord& finding) {
  const std::string stem = fs::path(finding.path).stem().stem();
  for (size_t number = 1;; ++number) {
    const fs::path path =
        fs::path(folder) / (stem + (number > 1 ? fmt::format("_{}", number) : "") + ".test.lua");
    std::error_code problem;
    if (!fs::exists(fs::symlink_status(path, problem))) {
      ReportFile file(path, ReportFile::Mode::replace);
      file.write(finding.source);
      file.close();
      return path;
    }
    if (readFile(path, limits::scriptBytes).bytes == finding.source) return path;
  }
}

int search(const ExploreOptions& options, const Project& project, const RunSettings& settings,
           std::optional<RemoteRun>& remote, SearchLog& collected, Console& console) {
  RunLog log(nullptr, collected, {.allowEmpty = true});
  if (remote) return remote->execute(log, console);
  Discovery found = discover(*project.content, settings);
  const std::string name = newRunName();
  log.begin(project, found, settings, std::time(nullptr), name);
  PlayerOptions players = options.suite.players;
  if (!players.engine.isLove()) players.engine = {};
  return runLocally(
      players, name,
      [&] {
        return Job{{0, project.location, settings}, std::move(found.files)};
      },
      log);
}

}  // namespace

int runExploration(ExploreOptions options) {
  SuiteOptions& suite = options.suite;
  RunOutput output(options.output, options.reports, suite.project);
  const Project project = openProject(suite.project);
  resolveScenes(project, suite.settings.exploring.scenes);
  if (std::error_code problem;
      !options.out.empty() && (fs::create_directories(options.out, problem), problem))
    throw InputError("--out " + options.out + " cannot be made: " + problem.message(),
                     "name a folder, such as tests/found");

  suite.settings.coverage = traitsOf(suite.settings).countsCheaply;
  if (!suite.settings.coverage && !options.reports.coverage.empty())
    throw InputError("explore counts no lines on LÖVE", "leave out --coverage");
  RunSettings searching = suite.settings;
  searching.trace = Tracing::off;
  std::optional<RemoteRun> remote;
  if (!options.remote.server.address.empty()) {
    remote.emplace(
        options.remote, project,
        Submission{.settings = searching, .shownAs = suite.project, .exitPolicy = {.allowEmpty = true}},
        stateFolder(options.output.artifact.stateDir));
  }
  ConsoleOptions shown = consoleFor(options);
  if (!remote) shown.runner = counted(playerCount(suite.players), "player");
  suite.exitPolicy.allowEmpty = true;
  RunLog& log = output.open(project, shown, suite.exitPolicy);
  log.begin(project, {}, suite.settings, output.started());
  if (log.failure()) return output.finish(log.finish({log.failure()}));

  SearchLog collected(output.console());
  const int exitCode = search(options, project, searching, remote, collected, output.console());
  RunEnd ending{.engine = collected.engine};
  if (!collected.cutBecause.empty()) {
    ending.cut = CancelReason{exitCode, collected.cutBecause};
  } else if (std::ranges::none_of(collected.others, [](const Record& each) {
               return std::holds_alternative<SearchRecord>(each);
             })) {
    ending.cut = CancelReason::byError(
        Error("the server did not explore the game", "it needs a release that has `explore`"));
  }

  // What was found before an interruption is still confirmed and written.
  Confirmation confirmation(suite, project);
  for (FindingRecord& finding : collected.findings) {
    output.console().setProgress("confirming: " + finding.name);
    log.flush();
    try {
      if (!options.out.empty()) finding.savedTo = saveTest(options.out, finding);
    } catch (const Error& error) {
      ending.cut = ending.cut.value_or(CancelReason::byError(error));
    }
    for (Record& record : confirmation.confirm(finding)) log.add(std::move(record));
  }
  if (!ending.cut) ending.cut = confirmation.interruption();
  for (CoverageRecord& script : collected.lines.records()) log.add(Record(std::move(script)));
  for (Record& record : collected.others) log.add(std::move(record));
  return output.finish(log.finish(std::move(ending)));
}

}  // namespace testd

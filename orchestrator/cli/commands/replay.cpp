#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/engine_choice.h"
#include "orchestrator/cli/commands/local_players.h"
#include "orchestrator/cli/commands/player_choice.h"
#include "orchestrator/project/discovery.h"
#include "orchestrator/reports/ci_reports.h"
#include "orchestrator/reports/console/failure.h"
#include "orchestrator/reports/stale_reports.h"
#include "orchestrator/run/artifact_reader.h"
#include "orchestrator/run/replay/recording.h"
#include "proto/base/error.h"
#include "proto/base/log_commands.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/project/project.h"

namespace testd {
namespace {

constexpr size_t shownBytes = 4000;

struct ReplayOptions {
  std::string artifact;
  std::string project = ".";
  Selection selection;
  PlayerOptions players;
  std::string report;
  ReportOptions reports{.github = "never"};
  std::string logLevel = "warn";
};

bool hasFrames(const Recording::Take& take) { return take.trace || take.verdict.state != 0; }

/// Returns the recorded settings, changed to run and trace each recorded test once. Throws InputError.
RunSettings settingsFor(const Recording& recording, const ReplayOptions& options) {
  if (recording.takes().empty()) {
    const Selection& asked = options.selection;
    const std::vector<std::string>& others = recording.otherKeys();
    const std::string word = !asked.exact.empty()    ? asked.exact[0]
                             : asked.filters.empty() ? ""
                                                     : asked.filters[0];
    throw InputError(fmt::format("{} has no play-mode test{}", options.artifact,
                                 word.empty() ? "" : " that \"" + word + "\" selects"),
                     others.empty() ? "only a test with a scene has frames to replay"
                                    : didYouMean(word, others, "one that it has is " + others.front()));
  }
  std::set<std::string> keys;
  for (const auto& [key, take] : recording.takes()) {
    if (hasFrames(take)) keys.insert(take.declaredKey);
  }
  if (keys.empty()) {
    throw InputError(options.artifact + " has nothing of the frames of " + recording.takes().begin()->first,
                     "--trace off, a stock player, a crash and a scene that does not load leave none");
  }
  RunSettings settings = settingsForReplay(recording.settings());
  settings.selection.exact = {keys.begin(), keys.end()};
  settings.trace = Tracing::all;
  if (isForLove(recording.settings())) settings.needs["engine"] = loveEngine;
  checkSettings(settings);
  return settings;
}

void requireFiles(const Content& content, const RunSettings& settings, const std::string& project) {
  const std::vector<std::string> files = discoverAll(content, settings).files;
  for (const std::string& key : settings.selection.exact) {
    if (std::ranges::none_of(
            files, [&](const std::string& file) { return key.starts_with(validUtf8(file) + "::"); }))
      throw InputError(fmt::format("the project in {} lacks the file of {}", project, key),
                       "name the game that was recorded with --project, or other tests with --test-filter");
  }
}

/// Throws InputError for a --test that names none of the recording's play-mode tests.
void requireEachNamed(const Recording& recording, const ReplayOptions& options) {
  for (const std::string& asked : options.selection.exact) {
    const std::string wanted = printable(asked);
    const auto isNamed = [&](const auto& entry) {
      const std::string key = printable(entry.first);
      return key == wanted || key.starts_with(wanted + "::") || printable(entry.second.declaredKey) == wanted;
    };
    if (std::ranges::none_of(recording.takes(), isNamed)) {
      throw InputError(
          fmt::format("{} has no play-mode test that --test \"{}\" names", options.artifact, asked),
          didYouMean(asked, recording.otherKeys(), "only a test with a scene has frames to replay"));
    }
  }
}

/// Returns the failures that occur only in the replay and belong to no compared test, such as an afterAll's.
StringMap newFailures(const Recording& recording, const Recording& replay) {
  StringMap failures = replay.failures();
  for (const auto& [key, message] : recording.failures()) failures.erase(key);
  for (const auto& [key, take] : recording.takes()) {
    failures.erase(take.declaredKey);
    // A file that does not load is shown with each of its tests.
    failures.erase(key.substr(0, key.find("::")));
  }
  return failures;
}

/// Prints how each test compares, and returns the exit code.
int show(const Recording& recording, const Recording& replay) {
  size_t matched = 0;
  size_t differed = 0;
  std::string out;
  for (const auto& [key, take] : recording.takes()) {
    if (!hasFrames(take)) {
      out += fmt::format("unknown {}\n    the recording has nothing of its frames\n", printable(key));
      continue;
    }
    const auto again = replay.takes().find(take.replayKey);
    const Comparison comparison =
        again != replay.takes().end()
            ? compareReplay(take, again->second)
            : Comparison{false, "it did not play this time\n" + replay.trouble(take.replayKey)};
    ++(comparison.matched ? matched : differed);
    out += fmt::format("{} {}\n{}", comparison.matched ? "matched" : "DIFFERS", printable(key),
                       indented(clip(comparison.text, shownBytes), "    "));
  }
  const size_t unknown = recording.takes().size() - matched - differed;
  for (const auto& [key, message] : newFailures(recording, replay)) {
    ++differed;
    out += fmt::format("DIFFERS {}\n{}", printable(key),
                       indented(clip("it fails only in the replay: " + message, shownBytes), "    "));
  }
  if (!recording.whole()) out += "note: the recorded run did not finish, so it may lack tests\n";
  out += fmt::format("{} matched, {} differed{}\n", matched, differed,
                     unknown > 0 ? fmt::format(", {} unknown", unknown) : "");
  print(withoutLogCommands(out));
  return differed > 0 ? exitFailed : unknown > 0 ? exitNoVerdict : exitPassed;
}

/// Chooses the engine that made the recording, since no other gives the same frames. Throws InputError.
void chooseRecordedEngine(const Recording& recording, ReplayOptions& options, const Given& given) {
  const std::string recorded = soleEngine(recording.engine());
  if (!isOneOf(recorded, {headlessEngine, orkigeEngine, loveEngine}) || !options.players.program.empty())
    return;
  EngineOptions& engine = options.players.engine;
  if (given.contains("--engine") && engine.name != recorded) {
    throw InputError(fmt::format("{} was recorded on {}, so it cannot be replayed on {}", options.artifact,
                                 recorded, engine.name),
                     "to compare the engines, use `run --compare-with orkige`");
  }
  engine.name = recorded;
  if (recorded == orkigeEngine && engine.command.empty() &&
      environmentValue("ORKIGE_ENGINE_COMMAND").empty()) {
    throw InputError(options.artifact + " was recorded on orkige, so its replay needs Orkige's player",
                     "give --engine orkige --engine-command CMD, or set ORKIGE_ENGINE_COMMAND");
  }
}

int replay(ReplayOptions options, const Given& given) {
  const std::time_t started = std::time(nullptr);
  std::error_code absent;
  if (std::filesystem::equivalent(options.report, options.artifact, absent))
    throw InputError("--report names the recording", "give the replay a file of its own");
  CiReports reports(options.reports, options.project, {options.artifact, options.report});
  Recording recording(options.selection);
  readArtifact(options.artifact, [&](const Record& record) {
    if (const auto* meta = std::get_if<MetaRecord>(&record); meta != nullptr && meta->settings.explore)
      throw InputError(options.artifact + " is from `explore`, and cannot be replayed",
                       "run the tests that `explore --out DIR` writes");
    recording.record(record);
  });
  RunSettings settings = settingsFor(recording, options);
  requireEachNamed(recording, options);
  chooseRecordedEngine(recording, options, given);
  if (options.players.engine.isBridged()) settings.isolation = Isolation::process;
  options.players.count = std::min(playerCount(options.players), settings.selection.exact.size());
  provideForDeterminismCheck(options.players, settings);
  settleEngine(options.players, settings, given);
  const Project project = openProject(options.project);
  requireFiles(*project.content, settings, options.project);
  Discovery found = discover(*project.content, settings);

  Recording again;
  RunLog log(
      options.report.empty() ? nullptr : std::make_unique<Artifact>(ArtifactPlace{options.report}, started),
      again, {.allowEmpty = true});
  log.addReporter(reports);
  const std::string name = newRunName();
  log.begin(project, found, settings, started, name);
  const auto makeJob = [&] { return Job{{0, project.location, settings}, std::move(found.files)}; };
  const int exitCode = runLocally(options.players, name, makeJob, log);
  if (exitCode == exitPassed || exitCode == exitFailed) return reports.finish(show(recording, again));
  writeAll(STDERR_FILENO, "error: " + indented(again.trouble(""), ""));
  return reports.finish(exitCode);
}

}  // namespace

CommandSpec replayCommand() {
  const auto options = std::make_shared<ReplayOptions>();
  Flags flags{
      flag::text("artifact", "FILE", options->artifact, "The .jsonl file of the run to play again"),
      flag::text("--project", "PATH", options->project,
                 "The game's folder or .orkproj file (default: this folder)"),
      flag::texts("--test-filter", "TEXT", options->selection.filters,
                  "Take only the play-mode tests whose \"<file>::<name>\" contains TEXT"),
      flag::texts("--test", "FILE[::NAME]", options->selection.exact,
                  "Take the test of exactly this name, or this whole file"),
      flag::text("--report", "FILE", options->report, "Write the replay's own artifact here"),
      flag::text("--html", "FILE", options->reports.html, "Write a page that shows the replay's frames"),
      logLevelFlag(options->logLevel)};
  addGroup(flags, "Players", ownPlayerFlags(options->players, 1));
  addEngineFlags(flags, options->players);
  CommandSpec command{
      "replay", "Play a run's tests again, and say whether every frame matches", flags,
      "Exit codes: 0 all matched, 1 a test differed, 2 bad input, 3 a test could not be compared.",
      [options](const Given& given) {
        if (!given.contains("artifact"))
          throw InputError("replay needs an artifact", "name a run's .jsonl file");
        startLogging(options->logLevel);
        return replay(*options, given);
      }};
  command.prepare = [](const std::vector<std::string>& words, const Given& given) {
    // If no recording is named, the user may have meant the file after --report as the recording.
    if (given.contains("artifact")) return withdrawReportsNamedIn(words, {"--report"});
    withdrawReportsNamedIn(words, {});
  };
  return command;
}

}  // namespace testd

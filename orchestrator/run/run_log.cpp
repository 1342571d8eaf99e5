#include "orchestrator/run/run_log.h"

#include <fmt/core.h>

#include <random>

#include "orchestrator/project/discovery.h"
#include "proto/base/error.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/project/project.h"

namespace testd {
namespace {

/// Players and projects give us arbitrary bytes. This makes a record valid UTF-8, so that no reporter has to.
struct TextCleaner {
  static void clean(std::string& text) {
    if (!isValidUtf8(text)) text = validUtf8(text);
  }
  static void clean(std::optional<std::string>& text) {
    if (text) clean(*text);
  }
  static void clean(std::vector<std::string>& texts) {
    for (std::string& text : texts) clean(text);
  }

  void operator()(MetaRecord& meta) const { clean(meta.project); }
  void operator()(SummaryRecord& summary) const { clean(summary.engine); }
  void operator()(CoverageRecord& coverage) const { clean(coverage.file); }
  void operator()(StartRecord& start) const { cleanAll(start.file, start.name, start.player); }
  void operator()(WarningRecord& warning) const { cleanAll(warning.file, warning.name, warning.message); }
  void operator()(TraceRecord& trace) const { cleanAll(trace.file, trace.name); }
  void operator()(SearchRecord& /*search*/) const {}
  void operator()(MapRecord& map) const { cleanAll(map.scene, map.unreached); }
  void operator()(FindingRecord& finding) const {
    cleanAll(finding.file, finding.name, finding.message, finding.expected, finding.source);
  }
  void operator()(TestRecord& test) const {
    Verdict& verdict = test.verdict;
    cleanAll(test.file, test.name, test.player, test.scene, verdict.message, verdict.stack, verdict.output,
             verdict.warnings, verdict.xfail, verdict.details, test.quarantine);
    for (Screenshot& shot : verdict.screenshots) clean(shot.name);
    for (SnapshotFile& file : verdict.snapshots) clean(file.path);
  }
  static void cleanAll(auto&... texts) { (clean(texts), ...); }
};

}  // namespace

std::string newRunName() {
  std::random_device random;
  return fmt::format("{}-{:08x}{:04x}", formatUtc(std::time(nullptr), "%Y%m%dT%H%M%SZ"), random(),
                     random() & 0xFFFFU);
}

RunLog::RunLog(std::unique_ptr<Artifact> artifact, Reporter& reporter, ExitPolicy policy)
    : artifact_(std::move(artifact)), reporters_{&reporter}, policy_(policy) {}

void RunLog::begin(const Project& project, const Discovery& found, const RunSettings& settings,
                   std::time_t started, const std::string& name) {
  write(MetaRecord{.project = project.manifest.name,
                   .utc = formatUtc(started, "%Y-%m-%dT%H:%M:%SZ"),
                   .files = found.files.size(),
                   .run = name,
                   .settings = settings});
  for (const Record& note : found.notes) write(Record(note));
  flush();
}

void RunLog::add(RunEvent event) {
  if (auto* test = std::get_if<TestRecord>(std::get_if<Record>(&event)))
    test->atMs = earlierMs_ + clock_.ms();
  std::visit(Overloaded{[&](Record& record) { write(std::move(record)); },
                        [&](FileDeclared& file) {
                          TextCleaner::clean(file.file);
                          for (Declaration& test : file.tests) TextCleaner::clean(test.name);
                          tally_.count(file.tests);
                          for (Reporter* each : reporters_) each->declared(file.file, file.tests);
                        },
                        [&](const UnitFinished& unit) {
                          for (Reporter* each : reporters_) each->settled(unit);
                        },
                        [&](const KindChosen& choice) {
                          for (Reporter* each : reporters_) each->chose(choice);
                        },
                        [&](const Notice& notice) {
                          for (Reporter* each : reporters_) each->notice(notice.text);
                        }},
             event);
}

void RunLog::write(Record&& record) {
  std::visit(TextCleaner(), record);
  if (artifact_) artifact_->append(record);
  recall(record);
}

void RunLog::recall(const Record& record) {
  tally_.count(record);
  for (Reporter* each : reporters_) each->record(record);
}

void RunLog::copy(std::string_view lines) {
  if (artifact_) artifact_->appendLines(lines);
  flushArtifact();
}

void RunLog::carryOver(size_t filtered, double ms) {
  tally_.countFiltered(filtered);
  earlierMs_ += ms;
}

void RunLog::flushArtifact() {
  try {
    if (artifact_) artifact_->flush();
  } catch (const Error& error) {
    failure_ = CancelReason::byError(error);
  }
}

void RunLog::flush() {
  flushArtifact();
  for (Reporter* each : reporters_) each->flush();
}

int RunLog::finish(RunEnd ending) {
  const auto sayCutShort = [&] {
    write(
        TestRecord{.verdict = Verdict::error(Cause::incomplete, ending.cut->reason), .kind = TestKind::file});
  };
  const auto summarise = [&] {
    SummaryRecord summary = tally_.summary(policy_, ending.cut);
    summary.ms = earlierMs_ + clock_.ms();
    summary.notRun = ending.notRun;
    summary.engine = ending.engine;
    summary.whole = ending.whole;
    // An empty shard passes, as long as the whole suite has tests to run.
    if (summary.exitCode == exitNoTests && ending.whole && ending.whole->runnable > 0)
      summary.exitCode = exitPassed;
    if (ending.failed && !ending.cut) summary.exitCode = exitFailed;
    return summary;
  };

  // Orkige's editor ignores exitCode, so a run that is cut short also says so with an error.
  if (ending.cut) sayCutShort();
  SummaryRecord summary = summarise();
  if (artifact_) artifact_->append(summary);
  flushArtifact();
  if (failure_ && !ending.cut) {
    ending.cut = failure_;
    sayCutShort();
    summary = summarise();
  }
  recall(summary);
  flush();
  return summary.exitCode;
}

}  // namespace testd

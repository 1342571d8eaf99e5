#include "proto/run/run_log.h"

#include <fmt/core.h>

#include <csignal>
#include <random>

#include "proto/base/error.h"
#include "proto/base/overloaded.h"
#include "proto/project/discovery.h"
#include "proto/project/project.h"

namespace testd {

CutShort CutShort::bySignal(int signal) {
  const char* name = signal == SIGINT ? "SIGINT" : signal == SIGHUP ? "SIGHUP" : "SIGTERM";
  return {exitSignalBase + signal, fmt::format("the run was interrupted by {}", name)};
}

CutShort CutShort::byTimeLimit(double seconds) {
  return {exitNoVerdict, fmt::format("the run took more than {} s (--run-timeout)", seconds)};
}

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
  for (const Record& note : found.notes) write(note);
  flush();
}

void RunLog::add(News news) {
  if (auto* test = std::get_if<TestRecord>(std::get_if<Record>(&news))) test->atMs = earlierMs_ + clock_.ms();
  std::visit(Overloaded{[&](const Record& record) { write(record); },
                        [&](const Announce& announce) {
                          tally_.count(announce.tests);
                          for (Reporter* each : reporters_) each->declared(announce.file, announce.tests);
                        },
                        [&](const Settled& unit) {
                          for (Reporter* each : reporters_) each->settled(unit);
                        },
                        [&](const KindChosen& choice) {
                          for (Reporter* each : reporters_) each->chose(choice);
                        },
                        [&](const Notice& notice) {
                          for (Reporter* each : reporters_) each->notice(notice.text);
                        }},
             news);
}

void RunLog::write(const Record& record) {
  if (artifact_) artifact_->append(record);
  recall(record);
}

void RunLog::recall(const Record& record) {
  tally_.count(record);
  for (Reporter* each : reporters_) each->record(record);
}

void RunLog::copy(std::string_view lines) {
  artifact_->appendLines(lines);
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
    failure_ = CutShort{exitNoVerdict, error.what()};
  }
}

void RunLog::flush() {
  flushArtifact();
  for (Reporter* each : reporters_) each->flush();
}

int RunLog::finish(Ending ending) {
  const auto sayCutShort = [&] {
    write(TestRecord{.verdict = Verdict::error(Cause::incomplete, ending.cut->reason)});
  };
  const auto summarise = [&] {
    SummaryRecord summary = tally_.summary(policy_, ending.cut);
    summary.ms = earlierMs_ + clock_.ms();
    summary.notRun = ending.notRun;
    summary.engine = ending.engine;
    summary.whole = ending.whole;
    // An empty shard is no empty suite.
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

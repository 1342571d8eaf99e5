#include "proto/results/run_log.h"

#include <fmt/core.h>

#include <csignal>
#include <random>

#include "proto/base/error.h"
#include "proto/project/discovery.h"
#include "proto/project/project.h"

namespace testd {

CutShort CutShort::bySignal(int signal) {
  const char* name = signal == SIGINT ? "SIGINT" : signal == SIGHUP ? "SIGHUP" : "SIGTERM";
  return {exitSignalBase + signal, fmt::format("the run was interrupted by {}", name)};
}

void Tally::count(const Record& record) {
  if (std::holds_alternative<WarningRecord>(record)) ++warnings_;
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr) return;
  warnings_ += test->verdict.warnings.size();
  if (test->replaced) return;
  switch (test->verdict.status) {
    case Status::pass:
      ++counts_.passed;
      break;
    case Status::fail:
      ++counts_.failed;
      break;
    case Status::error:
      ++counts_.errors;
      break;
    case Status::skip:
      ++counts_.skipped;
      break;
  }
}

void Tally::count(const std::vector<Declaration>& tests) {
  for (const Declaration& test : tests) counts_.filtered += test.selected ? 0 : 1;
}

SummaryRecord Tally::summary(const ExitPolicy& policy, const std::optional<CutShort>& cut) const {
  SummaryRecord summary = counts_;
  if (cut) {
    summary.exitCode = cut->exitCode;
  } else if (counts_.failed + counts_.errors > 0 || (policy.strict && warnings_ > 0)) {
    summary.exitCode = exitFailed;
  } else if (counts_.total() == 0 && !policy.allowEmpty) {
    summary.exitCode = exitNoTests;
  }
  return summary;
}

RunLog::RunLog(std::unique_ptr<Artifact> artifact, Reporter& reporter, ExitPolicy policy)
    : artifact_(std::move(artifact)), reporter_(reporter), policy_(policy) {}

void RunLog::begin(const Project& project, const Discovery& found, const RunSettings& settings,
                   std::time_t started) {
  files_ = found.files.size();
  add(MetaRecord{
      .project = project.manifest.name,
      .utc = formatUtc(started, "%Y-%m-%dT%H:%M:%SZ"),
      .files = files_,
      .run = fmt::format("{}-{:08x}", formatUtc(started, "%Y%m%dT%H%M%SZ"), std::random_device()()),
      .settings = settings});
  for (const Record& note : found.notes) add(note);
  flush();
}

void RunLog::declared(const std::string& file, const std::vector<Declaration>& tests) {
  tally_.count(tests);
  reporter_.declared(file, tests);
}

void RunLog::add(const Record& record) {
  tally_.count(record);
  if (artifact_) artifact_->append(record);
  reporter_.record(record);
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
  reporter_.flush();
}

int RunLog::finish(std::optional<CutShort> cut, size_t notRun, const std::string& engine) {
  const auto sayCutShort = [&] {
    add(TestRecord{.verdict = Verdict::error(Cause::incomplete, cut->reason)});
  };
  const auto summarise = [&] {
    SummaryRecord summary = tally_.summary(policy_, cut);
    summary.files = files_;
    summary.ms = clock_.ms();
    summary.notRun = notRun;
    summary.engine = engine;
    return summary;
  };

  // Orkige's editor ignores exitCode, so a run that is cut short also says so with an error.
  if (cut) sayCutShort();
  SummaryRecord summary = summarise();
  if (artifact_) artifact_->append(summary);
  flushArtifact();
  if (failure_ && !cut) {
    cut = failure_;
    sayCutShort();
    summary = summarise();
  }
  reporter_.record(summary);
  reporter_.flush();
  return summary.exitCode;
}

}  // namespace testd

#include "orchestrator/server/hosted_run.h"

#include <absl/time/time.h>

#include <fstream>

#include "orchestrator/project/discovery.h"
#include "orchestrator/run/artifact_reader.h"

namespace testd {
namespace {

/// Returns the file's size up to the end of its last complete line.
uint64_t untornSize(const std::filesystem::path& file) {
  std::ifstream lines(file, std::ios::binary);
  uint64_t bytes = 0;
  for (std::string line; std::getline(lines, line) && !lines.eof();) bytes += line.size() + 1;
  return bytes;
}

double secondsSince(const std::string& utc) {
  absl::Time then;
  if (!absl::ParseTime("%Y-%m-%dT%H:%M:%SZ", utc, &then, nullptr)) return 0;
  return std::max(0.0, std::difftime(std::time(nullptr), absl::ToTimeT(then)));
}

}  // namespace

HostedRun::HostedRun(RunFolder folder, Submission submission, Project project, const History& history)
    : folder_(std::move(folder)),
      submission_(std::move(submission)),
      project_(std::move(project)),
      state_{.status = {.run = submission_.run}},
      feed_(std::make_shared<RunFeed>(folder_.artifact(), state_)),
      history_(history.recorder(project_.content)) {
  const RunSettings& settings = submission_.settings;
  const Discovery found = discover(*project_.content, settings);
  emptyRun_.setSmoke(settings.smokeFrames > 0);
  job_ = {.open = {.settings = settings, .snapshot = submission_.snapshot},
          .files = found.files,
          .durations = history.durations(project_.manifest.name)};

  // The journal is created after the run has begun, so a run that has one is resumed.
  if (std::filesystem::exists(folder_.journal())) {
    resume();
  } else {
    openLog(0);
    log_->begin(project_, found, settings, std::time(nullptr), name());
    if (const auto& failure = log_->failure()) throw Error(failure->reason);
  }
  log_->addReporter(journal_.emplace(folder_.journal(), [this] {
    return log_->failure() ? std::nullopt : std::optional(artifact_->size());
  }));
}

void HostedRun::openLog(uint64_t bytes) {
  auto artifact = std::make_unique<Artifact>(folder_.artifact(), bytes);
  artifact_ = artifact.get();
  log_.emplace(std::move(artifact), static_cast<Reporter&>(*this), submission_.exitPolicy);
  if (!submission_.settings.explore) log_->addReporter(*history_);
}

void HostedRun::resume() {
  openLog(untornSize(folder_.artifact()));
  const Journal::Entries journal = Journal::recover(folder_.journal(), artifact_->size());
  ResumedRun earlier;
  for (const KindChosen& choice : journal.kinds) earlier.add(choice);
  readArtifact(folder_.artifact(), [&](const Record& record) {
    earlier.add(record);
    log_->recall(record);
  });
  size_t filtered = 0;
  for (const UnitFinished& unit : journal.units) {
    if (!earlier.units.emplace(unit.unit, unit.whole).second) continue;
    state_.status.expected += unit.selected;
    filtered += unit.filtered;
  }
  secondsSpent_ = secondsSince(state_.status.utc);
  log_->carryOver(filtered, 1000 * secondsSpent_);
  log_->flush();
  if (state_.status.exitCode) {
    job_.reset();
  } else if (job_) {
    job_->earlier = std::move(earlier);
  }
}

void HostedRun::declared(const std::string& file, const std::vector<Declaration>& tests) {
  emptyRun_.declared(file, tests);
  for (const Declaration& test : tests) state_.status.expected += test.selected ? 1 : 0;
}

void HostedRun::record(const Record& record) {
  RunStatus& status = state_.status;
  if (const auto* meta = std::get_if<MetaRecord>(&record)) {
    status.project = meta->project;
    status.utc = meta->utc;
  } else if (const auto* summary = std::get_if<SummaryRecord>(&record)) {
    status.exitCode = summary->exitCode;
    if (summary->exitCode == exitNoTests)
      state_.emptyBecause = emptyRun_.explain(submission_.settings.selection, submission_.shownAs);
  }
}

void HostedRun::notice(const std::string& text) {
  state_.notice = text;
  ++state_.notices;
}

void HostedRun::flush() {
  const SummaryRecord counts = log_->counts();
  RunStatus& status = state_.status;
  status.passed = counts.passed;
  status.failed = counts.failed;
  status.errors = counts.errors;
  status.skipped = counts.skipped;
  state_.bytes = artifact_->size();
  // Leave out the hint, which suggests client flags for a file that is on the server.
  if (const auto& failure = log_->failure()) state_.failure = "the server " + failure->problem;
  feed_->publish(state_);
}

}  // namespace testd

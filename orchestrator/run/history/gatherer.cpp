#include "orchestrator/run/history/gatherer.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "proto/base/text.h"

namespace testd::history {
namespace {

Outcome outcomeOf(const TestRecord& test) {
  if (test.verdict.cause == Cause::lost || test.verdict.cause == Cause::incomplete) return Outcome::lost;
  if (test.verdict.isFailure()) return Outcome::failed;
  return test.flaky ? Outcome::flaky : Outcome::passed;
}

bool isTimed(const Verdict& verdict) {
  return !verdict.needsFreshState() && verdict.cause != Cause::load && verdict.cause != Cause::incomplete;
}

double msOf(const Verdict& verdict) { return std::isfinite(verdict.ms) ? std::max(verdict.ms, 0.0) : 0; }

}  // namespace

void Gatherer::declared(const std::string& file, const std::vector<Declaration>& tests) {
  File& known = files_[file];
  size_t frameless = 0;
  for (const Declaration& test : tests) {
    if (!test.plays() && frameless++ == 0) known.group.referenceTest = test.name;
  }
  known.group.declared = frameless;
}

void Gatherer::record(const Record& record) {
  if (const auto* test = std::get_if<TestRecord>(&record)) add(*test);
  if (const auto* meta = std::get_if<MetaRecord>(&record)) meta_ = *meta;
  if (const auto* summary = std::get_if<SummaryRecord>(&record)) {
    incomplete_ |= summary->notRun > 0;
    engine_ = summary->engine;
    ended_ = true;
  }
}

void Gatherer::add(const TestRecord& test) {
  incomplete_ |= test.file.empty();
  if (test.file.empty() || test.replaced) return;
  File& file = files_[test.file];
  const bool plays = !test.scene.empty() && !test.name.empty();
  if (!plays) addToGroup(file.group, test);

  if (test.verdict.status == Status::skip || test.name.empty()) return;
  const Outcome outcome = outcomeOf(test);
  if (!plays && outcome == Outcome::passed) return;
  if (plays && isTimed(test.verdict)) {
    PlayTime& time = file.playTimes[std::string(test.declaredName())];
    time.ms += msOf(test.verdict);
    ++time.variants;
  }
  file.rows.push_back({.name = test.name,
                       .kind = plays ? Kind::play : Kind::frameless,
                       .outcome = outcome,
                       .ms = msOf(test.verdict),
                       .timed = isTimed(test.verdict)});
}

void Gatherer::addToGroup(Group& group, const TestRecord& test) {
  const std::string_view base = test.declaredName();
  if (group.referenceTest.empty()) group.referenceTest = base;
  if (base == group.referenceTest) ++group.variants;
  ++group.records;
  if (test.verdict.status == Status::skip) return;

  const Outcome outcome = outcomeOf(test);
  group.ms += msOf(test.verdict);
  group.timed &= isTimed(test.verdict) && !test.name.empty();
  group.failed |= outcome == Outcome::failed;
  group.lost |= outcome == Outcome::lost;
  if (outcome == Outcome::lost) return;
  ++group.verdicts;
  group.testSet += stableHash(test.name);
}

size_t Gatherer::completeRounds(const Group& group) const {
  if (incomplete_ || group.lost || meta_->settings.smokeFrames > 0) return 0;
  const bool filtered = meta_->settings.selection != Selection{};
  if (!group.declared) return filtered ? 0 : group.variants;
  if (!filtered && group.records == *group.declared) return 1;
  return group.records >= *group.declared * group.variants ? group.variants : 0;
}

void Gatherer::finishGroup(const std::string& path, File& file, RunRows& run) const {
  const Group& group = file.group;
  if (group.verdicts == 0 && !group.lost) return;
  const size_t rounds = completeRounds(group);
  Row whole{.file = path,
            .outcome = group.lost ? Outcome::lost : Outcome::passed,
            .ms = group.ms / static_cast<double>(std::max<size_t>(rounds, 1)),
            .timed = group.timed && rounds > 0,
            .testSet = rounds > 0 ? static_cast<int64_t>(group.testSet | 1U) : 0};
  if (group.failed) whole.outcome = Outcome::failed;
  if (whole.timed) run.samples[path] = whole.ms;
  for (Row& row : file.rows) {
    if (row.kind == Kind::frameless) row.testSet = whole.testSet;
  }
  run.rows.push_back(std::move(whole));
}

void Gatherer::finishPlay(const std::string& path, File& file, RunRows& run) const {
  const bool smoke = meta_->settings.smokeFrames > 0;
  for (Row& row : file.rows) {
    if (row.kind != Kind::play) continue;
    // The verdict of a play-mode test depends on no other test, so all its runs can be compared.
    row.testSet = smoke ? 0 : 1;
    row.timed &= !smoke;
  }
  if (smoke) return;
  for (const auto& [name, time] : file.playTimes) run.samples[testKey(path, name)] = time.ms / time.variants;
}

std::optional<RunRows> Gatherer::finish(std::string_view projectDigest) {
  if (!meta_ || !ended_) return std::nullopt;
  RunRows run{.project = meta_->project, .run = meta_->run, .utc = meta_->utc};
  for (auto entry = files_.begin(); entry != files_.end(); entry = files_.erase(entry)) {
    const std::string path = entry->first;
    File& file = entry->second;
    finishGroup(path, file, run);
    finishPlay(path, file, run);
    for (Row& row : file.rows) row.file = path;
    std::move(file.rows.begin(), file.rows.end(), std::back_inserter(run.rows));
  }
  const std::string settings = commandWithSettings(engine_, settingsForReplay(meta_->settings));
  const uint64_t setup = stableHash(projectDigest, stableHash(settings));
  for (Row& row : run.rows) {
    if (row.testSet != 0)
      row.testSet = static_cast<int64_t>((setup * 2 + static_cast<uint64_t>(row.testSet)) | 1U);
  }
  return run;
}

}  // namespace testd::history

#include "orchestrator/schedule/run_event_queue.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/schedule/screenshot_limits.h"
#include "proto/base/text.h"
#include "proto/results/screenshots.h"
#include "proto/results/trace.h"

namespace testd {
namespace {

/// The key is valid UTF-8, so that it matches names that were read back from the artifact.
std::string keyOf(const std::string& file, const std::string& name) { return validUtf8(file + '\0' + name); }

std::string keyOf(const WarningRecord& warning) {
  return keyOf(warning.file, warning.name + '\0' + warning.message);
}

}  // namespace

void ResumedRun::add(const Record& record) {
  if (const auto* warning = std::get_if<WarningRecord>(&record)) warnings.insert(keyOf(*warning));
  if (const auto* traced = std::get_if<TraceRecord>(&record)) traceBytes += weigh(*traced->trace);
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr) return;
  screenshotBytes += weigh(test->verdict.screenshots);
  if (test->replaced) {
    Tries& before = tries[keyOf(test->file, test->name)];
    ++(test->verdict.cause == Cause::lost ? before.lost : before.failed);
  } else {
    results.insert(keyOf(test->file, test->name));
    failures += test->failsTheRun() ? 1 : 0;
  }
}

bool RunEventQueue::hasResult(const std::string& file, const std::string& name) const {
  return !earlier_.results.empty() && earlier_.results.contains(keyOf(file, name));
}

void RunEventQueue::add(TestRecord test) {
  if (hasResult(test.file, test.name)) {
    for (std::string& warning : test.verdict.warnings)
      add(WarningRecord{test.file, test.name, std::move(warning)});
    return;
  }
  if (!test.verdict.screenshots.empty()) {
    applyTestLimits(test.verdict);
    if (!applyRunLimit(test.verdict, screenshotBytes_) && !std::exchange(warnedOfScreenshots_, true))
      add(WarningRecord{.message = runLimitWarning()});
  }
  failures_ += test.failsTheRun() ? 1 : 0;
  events_.emplace_back(std::move(test));
}

void RunEventQueue::add(StartRecord start) {
  if (!hasResult(start.file, start.name)) events_.emplace_back(std::move(start));
}

void RunEventQueue::add(WarningRecord warning) {
  if (!earlier_.warnings.contains(keyOf(warning))) events_.emplace_back(std::move(warning));
}

void RunEventQueue::add(TraceRecord trace) {
  if (hasResult(trace.file, trace.name) || traceBytes_ > limits::traceBytesPerRun) return;
  traceBytes_ += weigh(*trace.trace);
  events_.emplace_back(std::move(trace));
  if (traceBytes_ <= limits::traceBytesPerRun) return;
  events_.emplace_back(Notice{fmt::format("this run's traces have reached {} MiB, so later tests get none",
                                          limits::traceBytesPerRun / limits::mib)});
}

void RunEventQueue::add(const CoverageRecord& coverage) {
  bool isNew = !coverage_.contains(coverage.file);
  Script& script = coverage_[coverage.file];
  for (const CoverageRecord::Line& line : coverage.lines) {
    Hits& hits = script[line.number];
    isNew = isNew || !hits.listed || (line.hits > 0 && !hits.ran);
    hits.unreported += line.hits;
  }
  if (isNew) flushScript(coverage.file, script);
}

void RunEventQueue::flushCoverage() {
  for (auto& [file, script] : coverage_) {
    if (std::ranges::any_of(script, [](const auto& line) { return line.second.unreported > 0; }))
      flushScript(file, script);
  }
}

void RunEventQueue::flushScript(const std::string& file, Script& script) {
  CoverageRecord record{file};
  for (auto& [number, hits] : script) {
    if (hits.unreported > 0 || !hits.listed) record.lines.push_back({number, hits.unreported});
    hits = {0, true, hits.ran || hits.unreported > 0};
  }
  events_.emplace_back(std::move(record));
}

const Tries* RunEventQueue::triesEarlier(const std::string& file, const Variant& variant,
                                         const std::string& name) const {
  if (earlier_.tries.empty()) return nullptr;
  const auto found = earlier_.tries.find(keyOf(file, variant.nameOf(name)));
  return found != earlier_.tries.end() ? &found->second : nullptr;
}

const bool* RunEventQueue::settledEarlier(const std::string& unit) const {
  const auto found = earlier_.units.find(unit);
  return found != earlier_.units.end() ? &found->second : nullptr;
}

}  // namespace testd

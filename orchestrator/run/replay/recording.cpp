#include "orchestrator/run/replay/recording.h"

#include <fmt/core.h>

#include "proto/base/text.h"
#include "proto/results/trace.h"

namespace testd {
namespace {

constexpr size_t maxHints = 10'000;

std::string endingOf(const Verdict& verdict) {
  if (verdict.failedAsExpected()) return "fails as expected (" + verdict.xfail.value_or("") + ")";
  return verdict.isFailure() ? "fails: " + verdict.message : "passes";
}

}  // namespace

void Recording::record(const Record& record) {
  if (const auto* meta = std::get_if<MetaRecord>(&record)) settings_ = meta->settings;
  if (const auto* summary = std::get_if<SummaryRecord>(&record)) {
    ended_ = true;
    engine_ = summary->engine;
  }
  if (const auto* traced = std::get_if<TraceRecord>(&record)) {
    const auto found = takes_.find(testKey(traced->file, traced->name));
    if (found != takes_.end())
      found->second = {found->second.declaredKey, latest_, traced->trace, found->second.replayKey};
  }
  const auto* test = std::get_if<TestRecord>(&record);
  if (test == nullptr || test->verdict.status == Status::skip) return;
  const std::string key = testKey(test->file, test->name);
  if (test->verdict.cause == Cause::load || test->file.empty()) errors_[key] = test->verdict.message;
  const std::string declared = std::string(test->declaredName());
  if (test->verdict.isFailure() && !test->replaced)
    failures_[testKey(test->file, declared)] = test->verdict.message;
  if (test->scene.empty()) return;

  if (!selection_.selects(test->file, {test->name}) && !selection_.selects(test->file, {declared})) {
    if (otherKeys_.size() < maxHints) otherKeys_.push_back(key);
    return;
  }
  latest_ = test->verdict;
  latest_.output.clear();
  latest_.screenshots.clear();
  std::string replayKey = testKey(test->file, declared);
  for (const auto& value : test->variant.screen) replayKey += " [" + labelText({value}) + "]";
  if (test->variant.seed) replayKey += fmt::format(" [seed={}]", *test->variant.seed);
  if (Take& take = takes_[key]; !take.trace)
    take = {testKey(test->file, declared), latest_, nullptr, replayKey};
}

std::string Recording::trouble(const std::string& key) const {
  return lookup(errors_, key, lookup(errors_, key.substr(0, key.find("::"))));
}

Comparison compareReplay(const Recording::Take& recorded, const Recording::Take& replayed) {
  const Verdict& before = recorded.verdict;
  const Verdict& now = replayed.verdict;
  const bool traced = recorded.trace && replayed.trace;
  const auto divergence =
      traced ? compare(*recorded.trace, "in the recording", *replayed.trace, "in the replay") : std::nullopt;
  const bool everyFrame = traced && recorded.trace->digest != 0;
  std::string difference;
  if (divergence) {
    difference = divergence->text;
  } else if (!everyFrame && now.state == 0) {
    difference = "the replay left no frames to compare";
  } else if (!everyFrame && before.state != now.state) {
    difference =
        "its frames differ where the recording has only a digest; record with --trace all to learn the first";
  }
  if (difference.empty() && (before.status != now.status || before.cause != now.cause ||
                             before.failedAsExpected() != now.failedAsExpected()))
    difference = "every frame matched, but not the verdict";

  if (difference.empty()) {
    // A message may contain an address or a line number, or be reworded by a later release. So a changed
    // message is shown, but does not count as a mismatch.
    const bool reworded = now.isFailure() && before.message != now.message;
    const std::string ending =
        reworded
            ? fmt::format("it still fails, but with another message\nin the recording: {}\nin the replay: {}",
                          before.message, now.message)
            : "as before it " + endingOf(now);
    return {true, fmt::format("{}, and {}",
                              everyFrame
                                  ? fmt::format("all {} matched", counted(replayed.trace->length, "frame"))
                                  : fmt::format("the digest of its {} matched", counted(now.frames, "frame")),
                              ending)};
  }
  return {false, fmt::format("{}\nin the recording it {}\nin the replay it {}", difference, endingOf(before),
                             endingOf(now))};
}

}  // namespace testd

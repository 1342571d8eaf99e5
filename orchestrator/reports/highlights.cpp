#include "orchestrator/reports/highlights.h"

#include "orchestrator/reports/conclusion.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t maxOfAKind = 50;
constexpr size_t maxTried = 1000;
constexpr size_t keyBytes = 500;
constexpr size_t textBytes = 3000;

}  // namespace

Highlight Highlights::highlight(const TestRecord& test) const {
  const Verdict& verdict = test.verdict;
  return {clip(testKey(test.file, test.name), keyBytes),
          {.status = verdict.status,
           .cause = verdict.cause,
           .message = std::string(trim(clip(verdict.message, textBytes))),
           .output = std::string(trim(clip(verdict.output, textBytes)))},
          checkout_.placeOf(test)};
}

void Highlights::add(const TestRecord& test) {
  if (endsRun(test)) return;
  if (test.replaced) {
    const std::string key = testKey(test.file, test.name);
    if (test.verdict.cause != Cause::lost && tried_.size() < maxTried && !tried_.contains(key))
      tried_.emplace(key, highlight(test));
    return;
  }
  if (test.failsTheRun() && failures_.size() < maxOfAKind) failures_.push_back(highlight(test));
  if (test.verdict.failedAsExpected() && xfailed_.size() < maxOfAKind) xfailed_.push_back(highlight(test));
  if (test.failsInQuarantine() && quarantined_.size() < maxOfAKind) quarantined_.push_back(highlight(test));
  auto first = tried_.extract(testKey(test.file, test.name));
  if (test.flaky && flaky_.size() < maxOfAKind)
    flaky_.push_back(first ? std::move(first.mapped()) : highlight(test));
}

}  // namespace testd

#include "player_agent/agent/frame_watcher.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "player_agent/agent/host.h"
#include "proto/base/stopwatch.h"

namespace testd {
namespace {

constexpr size_t maxNotedEvents = 20;
constexpr size_t maxOverlapsInDetails = 3;

/// The first "file:line" in `text`, or "".
std::string placeIn(std::string_view text, const std::string& file) {
  const size_t start = text.find(file + ":");
  if (start == std::string_view::npos) return "";
  const size_t digits = start + file.size() + 1;
  const size_t end = std::min(text.find_first_not_of("0123456789", digits), text.size());
  return end > digits ? std::string(text.substr(start, end - start)) : "";
}

}  // namespace

FrameWatcher::FrameWatcher(std::string file, uint32_t line, bool traces)
    : file_(std::move(file)), line_(line) {
  if (traces) tracer_ = Tracer();
}

void FrameWatcher::note(std::string event) {
  if (events_.size() < maxNotedEvents) events_.push_back(std::move(event));
}

void FrameWatcher::look(Inspector& inspector, uint32_t line) {
  const uint32_t number = looks_++;
  fingerprint_.add(number, inspector);
  if (!tracer_) return;
  if (line > 0) line_ = line;
  std::vector<std::string> events = std::exchange(events_, {});
  if (number + 1 < resumeAt_) return;
  const Stopwatch clock;
  TraceFrame frame{.number = number,
                   .whole = number == 0,
                   .at = line_ > 0 ? fmt::format("{}:{}", file_, line_) : "",
                   .input = inspector.input(),
                   .printed = printed_.take()};
  const bool hasOnlyChanges = inspector.describeChanges(frame);
  if (!hasOnlyChanges) inspector.describe(frame);
  // The last skipped frame is described only to discard the contacts and events of the gap.
  if (number < resumeAt_) return hasOnlyChanges ? tracer_->skip(std::move(frame)) : void();
  std::ranges::move(events, std::back_inserter(frame.events));
  for (const std::string& overlap : frame.overlaps) {
    if (overlaps_.size() < maxOverlapsInDetails)
      overlaps_.push_back(fmt::format("  frame {}: {}", number, overlap));
  }
  hasOnlyChanges ? tracer_->addChanges(std::move(frame)) : tracer_->add(std::move(frame));
  spentMs_ += clock.ms();
  // Once half of the budget is spent, skip ahead so that as many frames are traced at the end.
  if (resumeAt_ == 0 && spentMs_ > budgetMs_ / 2 && lastFrame_ > 2 * looks_) resumeAt_ = lastFrame_ - number;
}

Trace FrameWatcher::takeTrace(const Verdict& verdict) {
  Trace trace = tracer_ ? tracer_->finish() : Trace();
  if (trace.frames.empty()) return trace;
  TraceFrame& last = trace.frames.back();
  last.printed += printed_.take();
  std::ranges::move(events_, std::back_inserter(last.events));
  pointAtFailure(last, verdict, file_);
  if (!verdict.isFailure()) return trace;
  trace.details = verdict.details;
  if (!overlaps_.empty())
    trace.details += "bodies passed through each other, since their layers do not collide:\n" +
                     join(overlaps_, "\n") + "\n";
  trace.details = validUtf8(trace.details);
  return trace;
}

void pointAtFailure(TraceFrame& last, const Verdict& verdict, const std::string& file) {
  std::string place = placeIn(verdict.message + "\n" + verdict.stack, file);
  if (verdict.isFailure() && !place.empty()) last.at = std::move(place);
}

void compareRerun(Trace& trace, const Verdict& failure, const Fingerprint& first, const Verdict& again,
                  const Fingerprint& second) {
  trace.differsAt = first.differenceFrom(second, failure.needsFreshState());
  const bool endedAlike =
      failure.needsFreshState() ? !again.needsFreshState() : again.status == failure.status;
  trace.matched = !trace.differsAt && endedAlike;
  if (!*trace.matched || again.message != failure.message) trace.details.clear();
  if (*trace.matched) return;
  trace.firstInput = first.input();
  trace.note = "its trace is of a rerun that ";
  trace.note += trace.differsAt ? fmt::format("had gone another way by frame {}", *trace.differsAt)
                                : "went through the same states";
  if (!endedAlike) trace.note += fmt::format(" and ended with the status {}", nameOf(again.status));
  trace.note += "; --check-determinism looks for the cause, and --trace all records the first try";
}

}  // namespace testd

#include "orchestrator/engines/guest/guest_trace.h"

#include <fmt/core.h>

#include <utility>

#include "player_agent/agent/frame_watcher.h"

namespace testd::guest {

void GuestTrace::add(const Message& frame) {
  if (frame.number("line") > 0) line_ = frame.number("line");
  frames_.push_back({.number = frame.number("frame"),
                     .at = line_ > 0 ? fmt::format("{}:{}", file_, line_) : "",
                     .input = frame.texts("input"),
                     .actions = frame.texts("actions"),
                     .events = std::exchange(events_, {}),
                     .printed = printed_.take()});
  for (const auto& [path, value] : frame.part("values").items()) frames_.back().values[path] = value;
}

std::shared_ptr<const Trace> GuestTrace::finish(GuestEngine& engine, const Verdict& verdict) {
  if (frames_.empty()) return nullptr;
  frames_.back().printed += printed_.take();
  const bool isWhole = engine.addRecording(frames_);
  Tracer tracer;
  for (TraceFrame& frame : frames_) tracer.add(std::move(frame));
  Trace trace = tracer.finish();
  trace.partial = trace.partial || !isWhole;
  trace.hashes.insert(trace.hashes.begin(), 0);
  pointAtFailure(trace.frames.back(), verdict, file_);
  return std::make_shared<const Trace>(std::move(trace));
}

}  // namespace testd::guest

#pragma once

#include <string>
#include <vector>

#include "orchestrator/engines/guest/guest_engine.h"
#include "proto/base/text.h"

namespace testd::guest {

/// Makes a trace of what the guest saw in each frame and what the engine recorded.
class GuestTrace {
 public:
  /// `file` and `line` are where the test is declared.
  GuestTrace(std::string file, uint32_t line) : file_(std::move(file)), line_(line) {}

  void print(std::string_view text) { printed_.append(text); }
  void note(std::string event) { events_.push_back(std::move(event)); }
  /// Reads a `frame` message.
  void add(const Message& frame);

  /// Call this last. If `verdict` is a failure, the last frame points at the line that failed. The trace has
  /// no frame 0, since a guest cannot see a scene before its first frame. It is null if there are no frames
  /// at all.
  std::shared_ptr<const Trace> finish(GuestEngine& engine, const Verdict& verdict);

 private:
  std::string file_;
  uint32_t line_;
  std::vector<TraceFrame> frames_;
  std::vector<std::string> events_;
  BoundedText printed_{4096};
};

}  // namespace testd::guest

#pragma once

#include <memory>

#include "player_agent/agent/frame_watcher.h"
#include "player_agent/agent/session.h"

namespace testd {

/// While it exists, traces the worlds that a frameless test ticks by hand. Each tick is a frame.
class TickRecorder {
 public:
  /// `line` is where the test is declared.
  TickRecorder(Session& session, uint32_t line);
  TickRecorder(const TickRecorder&) = delete;
  TickRecorder& operator=(const TickRecorder&) = delete;
  ~TickRecorder();

  /// Call this last. It returns null if the test ticked no world.
  std::shared_ptr<Trace> finish(const Verdict& verdict);

 private:
  void look(bool isAfterTick);

  Session& session_;
  FrameWatcher watcher_;
  bool hasBegun_ = false;
};

}  // namespace testd

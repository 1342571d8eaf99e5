#pragma once

#include <optional>
#include <string>

#include "player_agent/agent/fingerprint.h"
#include "player_agent/agent/tracer.h"
#include "proto/base/text.h"
#include "proto/results/verdict.h"

namespace testd {

class Inspector;

/// Observes each frame of one attempt at a test. It records a fingerprint, and optionally a trace.
class FrameWatcher {
 public:
  /// `file` and `line` are where the test is declared.
  FrameWatcher(std::string file, uint32_t line, bool traces);

  /// Limits the cost of a trace that the user did not ask for. If tracing every frame up to the expected
  /// `lastFrame` would take more than `ms`, the frames in the middle are skipped.
  void hurry(uint32_t lastFrame, double ms) {
    lastFrame_ = lastFrame;
    budgetMs_ = ms;
  }

  void print(std::string_view text) { printed_.append(text); }
  /// Adds an event to the frame that is being played.
  void note(std::string event);

  /// Call this after the scene has loaded and after each frame. `line` is where the test waits, or zero.
  void look(Inspector& inspector, uint32_t line);
  /// Call this after the last frame, if that frame ended normally.
  void close(Inspector& inspector) { fingerprint_.close(frames(), inspector); }

  /// The number of frames observed, not counting the call of `look` for the loaded scene.
  [[nodiscard]] uint32_t frames() const { return looks_ - 1; }
  [[nodiscard]] bool traces() const { return tracer_.has_value(); }
  [[nodiscard]] const Fingerprint& fingerprint() const { return fingerprint_; }

  /// Call this last. If `verdict` is a failure, the trace's last frame points at the line that failed, and
  /// the trace has its details.
  Trace takeTrace(const Verdict& verdict);

 private:
  std::string file_;
  uint32_t line_;
  uint32_t looks_ = 0;
  uint32_t lastFrame_ = 0;
  double budgetMs_ = 0;
  double spentMs_ = 0;
  /// Frames before this one are not traced.
  uint32_t resumeAt_ = 0;
  Fingerprint fingerprint_;
  std::optional<Tracer> tracer_;
  BoundedText printed_{4096};
  std::vector<std::string> events_;
  /// The first overlaps of the whole test, each with its frame.
  std::vector<std::string> overlaps_;
};

/// If `verdict` is a failure, makes a trace's last frame point at the line of `file` that failed.
void pointAtFailure(TraceFrame& last, const Verdict& verdict, const std::string& file);

/// Records in the trace of a rerun whether the rerun behaved like the attempt that failed.
void compareRerun(Trace& trace, const Verdict& failure, const Fingerprint& first, const Verdict& again,
                  const Fingerprint& second);

}  // namespace testd

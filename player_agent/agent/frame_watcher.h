#pragma once

#include <optional>
#include <string>

#include "player_agent/agent/fingerprint.h"
#include "player_agent/agent/tracer.h"
#include "proto/base/text.h"
#include "proto/results/verdict.h"

namespace testd {

class Inspector;

/// Looks at each frame of one try of a play-mode test: it always takes a fingerprint, and a trace if asked.
class FrameWatcher {
 public:
  /// `file` is the test's, and `line` that of its declaration.
  FrameWatcher(std::string file, uint32_t line, bool traces);

  /// For a trace that the user did not ask to wait for, of a test that is expected to end at `lastFrame`: the
  /// middle goes unseen if looking at every frame would take more than `ms`.
  void hurry(uint32_t lastFrame, double ms) {
    lastFrame_ = lastFrame;
    budgetMs_ = ms;
  }

  void print(std::string_view text) { printed_.append(text); }

  /// The scene has loaded, or a frame has ended. `line` is where the test waits, if that is known.
  void look(Inspector& inspector, uint32_t line);
  /// No more frames will be played, and the last ended as usual.
  void close(Inspector& inspector) { fingerprint_.close(frames(), inspector); }

  /// How often `look` has been called after the first time.
  [[nodiscard]] uint32_t frames() const { return looks_ - 1; }
  [[nodiscard]] bool traces() const { return tracer_.has_value(); }
  [[nodiscard]] const Fingerprint& fingerprint() const { return fingerprint_; }

  /// Call it last. The last frame gets the line at which `verdict` says that the test failed.
  Trace takeTrace(const Verdict& verdict);

 private:
  std::string file_;
  uint32_t line_;
  uint32_t looks_ = 0;
  uint32_t lastFrame_ = 0;
  double budgetMs_ = 0;
  double spentMs_ = 0;
  /// Frames before this one are passed over.
  uint32_t resumeAt_ = 0;
  Fingerprint fingerprint_;
  std::optional<Tracer> tracer_;
  BoundedText printed_{4096};
};

/// Notes in the trace of a rerun whether that went as the try that failed did.
void compareRerun(Trace& trace, const Verdict& failure, const Fingerprint& first, const Verdict& again,
                  const Fingerprint& second);

}  // namespace testd

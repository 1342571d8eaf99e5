#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "orchestrator/engines/guest/guest_message.h"
#include "player_agent/agent/suite.h"
#include "proto/results/trace.h"

namespace testd::guest {

/// The engine's process is gone, or was ended because it had gone silent.
struct EngineLost {
  /// Cause::crash, Cause::timeout or Cause::memory.
  Cause cause;
  /// For a crash, this completes the sentence "the engine ...".
  std::string how;
  /// Whether something other than the test may be at fault, such as the link to a device.
  bool isDoubtful = false;
  /// Where Lua was, with a "file:line" on each line, and the last whole frame, if these are known.
  std::string stack;
  uint32_t frame = 0;
};

/// The lease was revoked, or the bridge is stopping.
struct Abandoned {};

/// The bridge's half of an adapter: one kind of engine, with the guest inside it. It has one process at a
/// time. Any method that waits may throw EngineLost or Abandoned, and the process has then ended.
class GuestEngine {
 public:
  virtual ~GuestEngine() = default;

  /// Ends the process, and stages a run's project for the next. Both arguments must stay valid until the next
  /// call. Throws InputError if the project cannot be played.
  virtual void open(const Project& project, const RunSettings& settings) = 0;

  /// Whether a new process is cheap, and plays a test the same way each time. Each session then has its own,
  /// and a failure is played again for its trace and its picture.
  [[nodiscard]] virtual bool replays() const = 0;

  /// Ends the process unless it was started for this screen. See proto/results/screen.h.
  virtual void useScreen(const StringMap& screen) = 0;
  /// Starts a process for `file` unless one is running, so that a guest has asked `ready`. If `inMainScene`,
  /// the project's main scene is then loaded and not started. Throws Error if that fails, but never
  /// EngineLost.
  virtual void start(const std::string& file, bool inMainScene) = 0;
  virtual void stop() = 0;
  [[nodiscard]] virtual bool running() const = 0;
  /// Call this now and then between leases.
  virtual void idle() = 0;

  /// Returns the guest's next message, after answering those that only this adapter knows. A line of the
  /// engine's log comes as a `print`, or as a `loggedError` if it reports an error of the game's. The guest
  /// has `seconds` for each message other than those two.
  virtual Message next(double seconds) = 0;
  /// Answers the guest's last question.
  virtual void answer(const Json& table) = 0;

  /// Makes `scene`, or else no scene, the one that the guest plays after the next answer. Returns why that is
  /// not possible, or "".
  virtual std::string chooseScene(const std::string& scene) = 0;
  /// Returns why the engine cannot run a test with these options, or "".
  [[nodiscard]] virtual std::string objectionTo(const TestOptions& options) const = 0;

  /// Returns a file that the guest has written, and removes it. Returns nothing if it is missing or too
  /// large.
  virtual std::optional<std::string> takeFile(const std::string& name, size_t limit) = 0;
  /// Adds what the engine recorded of the last test to its frames, which count from 1. Returns false if some
  /// of that is missing.
  virtual bool addRecording(std::vector<TraceFrame>& frames) = 0;

  /// Checked while waiting. If it returns true, the wait throws Abandoned.
  std::function<bool()> shouldAbandon;
};

}  // namespace testd::guest

#pragma once

#include <functional>
#include <optional>
#include <string>

#include "orchestrator/engines/engine_process.h"
#include "orchestrator/engines/guest/guest_engine.h"
#include "orchestrator/engines/orkige/debug_port.h"
#include "orchestrator/engines/orkige/player_output.h"

namespace testd::guest {

/// One process of Orkige's player, with its output and its debug port. The destructor ends it.
class PlayerProcess {
 public:
  /// `port` is the debug port, or zero if the player chooses. Keeps both references. Throws Error.
  PlayerProcess(const ChildSpec& spec, uint16_t port, Daemons& daemons,
                const std::function<bool()>& shouldAbandon);
  PlayerProcess(const PlayerProcess&) = delete;
  PlayerProcess& operator=(const PlayerProcess&) = delete;
  ~PlayerProcess() { process_.stop(/*finished=*/!isHung_); }

  /// As GuestEngine::next, but it handles only the messages that set the debug port up.
  Message next(double seconds);
  /// Starts the time that the guest has for its next message.
  void restartClock() { process_.received(); }

  /// Lets the guest go on if it pauses, or has paused, for the answer with this number.
  void answered(uint32_t serial);

  /// Sends a message to the player, which handles it as its next frame starts.
  void send(const char* type, Json fields = Json::object()) { port_.send(type, std::move(fields)); }
  /// Has the player record every frame from its next one on.
  void startRecording(const std::string& file);
  void stopRecording();
  /// Waits until the recording that was stopped has been written. Returns whether it was.
  bool awaitRecording(double seconds);

  /// Reads what has arrived, without waiting long. Returns false if the process has ended.
  bool poll();

  [[nodiscard]] const PlayerOutput& output() const { return output_; }

 private:
  void connect();
  /// Throws if the process has ended, or has been silent for `seconds`.
  void check(double seconds);

  PlayerOutput output_;
  EngineProcess process_;
  DebugPort port_;
  uint16_t portNumber_;
  const std::function<bool()>& shouldAbandon_;
  std::optional<ChildExit> exit_;
  bool isHung_ = false;
  uint32_t answered_ = 0;
  /// The answer for which the guest has paused the player.
  std::optional<uint32_t> awaited_;
  bool isRecording_ = false;
  std::optional<bool> recordingSaved_;
  std::string refusal_;
};

}  // namespace testd::guest

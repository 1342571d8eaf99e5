#include "orchestrator/engines/orkige/player_process.h"

#include <fmt/core.h>

#include "proto/base/text.h"

namespace testd::guest {
namespace {

/// What the error says with which the guest pauses the player. See player_agent/guests/orkige/mailbox.lua.
constexpr std::string_view pauseText = "orkige-testd awaits ";
/// How long a forwarded port may take to open, and how long a player may outlive its connection.
constexpr double portMs = 3000;

}  // namespace

PlayerProcess::PlayerProcess(const ChildSpec& spec, uint16_t port, Daemons& daemons,
                             const std::function<bool()>& shouldAbandon)
    : process_(spec, daemons, std::bind_front(&PlayerOutput::feed, &output_)),
      portNumber_(port),
      shouldAbandon_(shouldAbandon) {}

bool PlayerProcess::poll() {
  exit_ = process_.step(port_.descriptor());
  for (const Message& message : port_.receive()) {
    if (message.kind == "record_saved") recordingSaved_ = message.text("value") == "1";
    if (message.kind == "input_applied" && message.text("value") != "1") refusal_ = message.text("message");
    if (message.kind != "debug_break") continue;
    // Any other error pauses the player too. It is resumed at once.
    const std::string error = message.text("error");
    awaited_ = error.starts_with(pauseText) ? parseInteger(error.substr(pauseText.size())).value_or(0) : 0;
    answered(answered_);
  }
  return !exit_ && !port_.isClosed();
}

void PlayerProcess::answered(uint32_t serial) {
  answered_ = serial;
  if (!awaited_ || *awaited_ > answered_) return;
  awaited_.reset();
  port_.send("debug_resume");
}

void PlayerProcess::check(double seconds) {
  if (shouldAbandon_()) throw Abandoned();
  for (const Stopwatch clock; port_.isClosed() && !exit_ && clock.ms() < portMs;) poll();
  if (exit_ || port_.isClosed()) {
    // Its last words may still be in the pipe.
    poll();
    if (output_.hasMessage()) return;
    const std::string tail = output_.log().tail();
    throw EngineLost{Cause::crash,
                     (exit_ ? exit_->describe() : "closed its debug port") +
                         (tail.empty() ? "" : "\nthe end of its log:\n" + tail),
                     !exit_ || exit_->killedFromOutside()};
  }
  isHung_ = process_.silentSeconds() > seconds;
  if (isHung_) throw EngineLost{Cause::timeout};
}

void PlayerProcess::connect() {
  const uint16_t port = portNumber_ != 0 ? portNumber_ : output_.port();
  for (const Stopwatch clock; !port_.connect(port); poll()) {
    if (clock.ms() > portMs)
      throw EngineLost{Cause::crash, fmt::format("cannot be reached on port {}", port)};
  }
  port_.send("debug_break_on_errors", {{"value", "1"}});
  port_.send("set_cvar", {{"cvar", "orkige-testd.connected"}, {"value", "1"}});
}

Message PlayerProcess::next(double seconds) {
  while (true) {
    if (!refusal_.empty()) throw EngineLost{Cause::crash, "refused the test's input: " + refusal_, true};
    std::optional<Message> message = output_.take();
    if (!message) {
      check(seconds);
      poll();
      continue;
    }
    if (message->kind == "fatal")
      throw EngineLost{Cause::crash, "could not go on: " + message->text("message")};
    if (message->kind != "print" && message->kind != "loggedError") restartClock();
    if (message->kind != "hello") return std::move(*message);
    connect();
  }
}

void PlayerProcess::startRecording(const std::string& file) {
  recordingSaved_.reset();
  isRecording_ = true;
  port_.send("record_start", {{"path", file}, {"seconds", "60"}, {"every", "1"}});
}

void PlayerProcess::stopRecording() {
  isRecording_ = false;
  port_.send("record_stop");
}

bool PlayerProcess::awaitRecording(double seconds) {
  for (restartClock(); !isRecording_ && !recordingSaved_ && poll();) check(seconds);
  return recordingSaved_.value_or(false);
}

}  // namespace testd::guest

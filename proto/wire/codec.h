#pragma once

#include <string>
#include <vector>

#include "proto/wire/messages.h"

namespace orkige::test::v1 {
class Command;
class Death;
class FromPlayer;
}  // namespace orkige::test::v1

/// Converts the messages that need more than the generated functions of agent.codec.h.
namespace testd::codec {

namespace pb = orkige::test::v1;

/// Data that can be sent in parts is split so that no message is larger than this. A result's screenshots
/// cannot be split, so they come on top of it.
inline constexpr size_t messageLimit = limits::mib;

/// The largest message that either side accepts. A run's selection is in one message, and may name every
/// test.
inline constexpr int receiveLimit = 1 << 30;

void encodeDeath(const DeathReport& report, pb::Death& out);
DeathReport decodeDeath(const pb::Death& report);

void encode(const Command& command, pb::Command& out);
/// Returns nothing for a kind of command that this release does not know. Throws InputError.
std::optional<Command> decode(const pb::Command& command);

/// Splits the events into messages under the size limit. With no events, it returns one empty message.
std::vector<pb::FromPlayer> encode(std::vector<LeaseEvent> events);

/// Reads the events of one stream, and joins the output and traces that came in parts.
class EventDecoder {
 public:
  std::vector<LeaseEvent> decode(const pb::FromPlayer& message);

 private:
  std::string output_;
  std::string trace_;
};

}  // namespace testd::codec

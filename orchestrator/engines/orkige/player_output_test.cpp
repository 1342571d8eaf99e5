#include "orchestrator/engines/orkige/player_output.h"

#include <gmock/gmock.h>

namespace testd::guest {
namespace {

std::vector<Message> messagesOf(std::string_view bytes, size_t piece) {
  PlayerOutput output;
  for (size_t at = 0; at < bytes.size(); at += piece) output.feed(bytes.substr(at, piece));
  std::vector<Message> messages;
  while (auto message = output.take()) messages.push_back(std::move(*message));
  return messages;
}

TEST(PlayerOutput, SeparatesMessagesFromTheLogHoweverTheyArrive) {
  const std::string bytes = "orkige_player: loaded\r\nhalf a line\x1etestd step {\"number\":2}\r\nunfinished";
  for (const size_t piece : {1U, 7U, 1000U}) {
    const auto messages = messagesOf(bytes, piece);
    ASSERT_EQ(messages.size(), 2U);
    EXPECT_EQ(messages[0].text("text"), "half a line\n");
    EXPECT_EQ(messages[1].kind, "step");
    EXPECT_EQ(messages[1].number("number"), 2U);
  }
}

TEST(PlayerOutput, NeverDropsADamagedMessage) {
  const auto messages = messagesOf("\x1etestd problem {\"mess\n", 100);
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_EQ(messages[0].kind, "fatal");
}

TEST(PlayerOutput, ReadsAScriptsErrorFromTheLog) {
  const auto messages = messagesOf(
      "\x1b[31;1mError: ScriptComponent[Hero, 'a.lua']: SCRIPT ERROR - a.lua:6: no (instance "
      "disabled)\x1b[0m\n",
      9);
  ASSERT_EQ(messages.size(), 1U);
  EXPECT_EQ(messages[0].kind, "loggedError");
  EXPECT_EQ(messages[0].text("message"), "a.lua:6: no");
  EXPECT_EQ(messages[0].text("context"), "in the script of 'Hero'");
}

}  // namespace
}  // namespace testd::guest

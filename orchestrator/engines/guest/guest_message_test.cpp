#include "orchestrator/engines/guest/guest_message.h"

#include <gmock/gmock.h>

namespace testd::guest {
namespace {

TEST(GuestMessage, RestoresEscapedBytesInKeysAndValues) {
  const auto message = parseMessage(R"(print {"text":"a%0A%00%FF%25","values":{"%22k":["%5C"]},"frame":3})");
  ASSERT_TRUE(message);
  EXPECT_EQ(message->kind, "print");
  EXPECT_EQ(message->text("text"), std::string("a\n\0\xff%", 5));
  EXPECT_EQ(message->part("values").at("\"k").at(0), "\\");
  EXPECT_EQ(message->number("frame"), 3U);
}

TEST(GuestMessage, GivesEmptyValuesForMissingFields) {
  const Message message{.fields = {{"list", Json::object()}}};
  EXPECT_EQ(message.text("a"), "");
  EXPECT_FALSE(message.flag("a"));
  EXPECT_THAT(message.texts("a"), testing::IsEmpty());
  EXPECT_THAT(message.texts("list"), testing::IsEmpty());
}

TEST(GuestMessage, RefusesADamagedLine) {
  for (const char* line : {"", "print", R"(print {"text":"a)", "print [1]"})
    EXPECT_FALSE(parseMessage(line)) << line;
}

TEST(LuaLiteral, EscapesEveryByteThatCouldEndAStringOrALine) {
  EXPECT_EQ(luaLiteral(std::string("\"\\\n1\0\xe9", 6)), R"("\034\092\0101\000\233")");
  EXPECT_EQ(luaLiteral({{"end", {1, true, nullptr}}}), R"({["end"]={1,true,nil,},})");
}

}  // namespace
}  // namespace testd::guest

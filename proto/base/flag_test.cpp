#include "proto/base/flag.h"

#include <gtest/gtest.h>

namespace testd {
namespace {

TEST(AddGroup, TakesTheHeadingOfAFlagThatItMoves) {
  Flags flags{{.names = "--first", .group = "Connection"}};
  addGroup(flags, flags.front().group, Flags(20));
  ASSERT_EQ(flags.size(), 21);
  for (const Flag& flag : flags) EXPECT_EQ(flag.group, "Connection");
}

}  // namespace
}  // namespace testd

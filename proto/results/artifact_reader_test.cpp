#include "proto/results/artifact_reader.h"

#include <gtest/gtest.h>

namespace testd {
namespace {

TEST(ArtifactReader, AnExitCodeThatIsOutOfRangeIsNoZero) {
  for (const std::string code : {"4294967296", "-4294967296"}) {
    const auto records = ArtifactReader("x").feed(R"({"record":"summary","exitCode":)" + code + "}\n");
    EXPECT_NE(std::get<SummaryRecord>(records.at(0)).exitCode, 0);
  }
}

TEST(ArtifactReader, AResultThatIsThereTwiceIsToldApartInOurOwnArtifactsToo) {
  ArtifactReader reader("x");
  reader.feed(R"({"record":"meta","format":1})" + std::string("\n"));
  const std::string line = R"({"record":"test","file":"f","name":"a","status":"pass"})" + std::string("\n");
  EXPECT_EQ(std::get<TestRecord>(reader.feed(line + line).at(1)).name, "a [2]");
}

}  // namespace
}  // namespace testd

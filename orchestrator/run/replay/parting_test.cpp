#include "orchestrator/run/replay/parting.h"

#include <gmock/gmock.h>

#include <limits>

namespace testd {
namespace {

using ::testing::HasSubstr;

/// Both traces have a ball that moves one unit in each frame. The real one has no frame 0.
class PartingTest : public ::testing::Test {
 protected:
  static Trace rolling(uint32_t from, uint32_t length) {
    Trace trace{.length = length};
    for (uint32_t number = from; number <= length; ++number) {
      trace.frames.push_back({.number = number, .whole = number == from});
      trace.frames.back().objects["Ball"] = at(static_cast<float>(number));
    }
    return trace;
  }
  static ObjectState at(float x) { return {.position = {x, 0, 0}}; }

  TraceFrame& headless(size_t number) { return headless_.frames.at(number); }
  TraceFrame& real(size_t number) { return real_.frames.at(number - 1); }
  Divergence parting(double tolerance = 0.01) { return findParting(headless_, real_, "orkige", tolerance); }
  bool valuesPart(const char* a, const char* b) {
    headless(2).values["shared.v"] = a;
    real(2).values["shared.v"] = b;
    return parting().frame.has_value();
  }

  Trace headless_ = rolling(0, 5);
  Trace real_ = rolling(1, 5);
};

TEST_F(PartingTest, NamesTheFirstFrameBeyondTheTolerance) {
  real(2).objects["Ball"] = at(2.005F);
  real(3).objects["Ball"] = at(3.25F);
  EXPECT_EQ(
      parting().text,
      "at frame 3, the position of the object 'Ball' is (3, 0, 0) on headless and (3.25, 0, 0) on orkige");
  EXPECT_EQ(parting(0.001).frame, 2U);
  EXPECT_EQ(parting(0.5).text, "the traces agree to within 0.5 in the 5 frames that both have");
}

TEST_F(PartingTest, IgnoresWhatOnlyTheHeadlessEngineRecords) {
  headless(0).objects["Rules"] = ObjectState();
  headless(1).objects["Ball"] =
      ObjectState{.position = {1, 0, 0}, .rotation = {1, 0, 0, 0}, .scale = {2, 2, 2}};
  headless(1).values = {{"save.best", "3"}, {"level", "1"}};
  EXPECT_EQ(parting(0).frame, std::nullopt);
}

TEST_F(PartingTest, AllowsForSixDigitsAndForNumbersThatAreNotFinite) {
  headless(1).objects["Ball"] = at(123456.4F);
  real(1).objects["Ball"] = at(123456);
  headless(2).objects["Ball"] = real(2).objects["Ball"] = at(std::numeric_limits<float>::quiet_NaN());
  real(3).objects["Ball"] = real(2).objects["Ball"];
  EXPECT_EQ(parting(0).frame, 3U);
}

TEST_F(PartingTest, ComparesValuesNumberByNumber) {
  EXPECT_FALSE(valuesPart("1", "1.005"));
  EXPECT_FALSE(valuesPart("1234567", "1.23457e+06"));
  EXPECT_FALSE(valuesPart("Vector3(1, 2, 3)", "Vector3(1.001, 2.0, 3)"));
  EXPECT_FALSE(valuesPart("<GameObject 'Ball'>", "<userdata>"));
  EXPECT_TRUE(valuesPart("1234567", "1234568"));
  EXPECT_TRUE(valuesPart("Vector3(1, 2, 3)", "Vector3(1, 2, 4)"));
  EXPECT_TRUE(valuesPart("\"a,1,\"", "\"a,1.001,\""));
  EXPECT_TRUE(valuesPart("true", "false"));
}

TEST_F(PartingTest, NamesAMissingValueAndTheOtherDifferences) {
  headless(4).values = {{"game.state", "\"won\""}, {"shared.score", "1"}};
  EXPECT_EQ(parting().text,
            "at frame 4, game.state is \"won\" on headless and nil on orkige; also different: shared.score");
  real_.partial = true;
  EXPECT_EQ(parting().frame, std::nullopt);
}

TEST_F(PartingTest, AnObjectThatIsGoneCountsUnlessThereWasNoRoomForIt) {
  real(5).objects["Ball"] = std::nullopt;
  EXPECT_EQ(parting().text, "at frame 5, the object 'Ball' is there on headless and absent on orkige");
  for (int i = 0; i < 64; ++i)
    headless(5).objects[std::to_string(i)] = real(5).objects[std::to_string(i)] = at(0);
  EXPECT_EQ(parting().frame, std::nullopt);
  real(4).objects["Ball"] = ObjectState{.position = {4, 0, 0}, .active = false};
  EXPECT_THAT(parting().text, HasSubstr("is active on headless and inactive on orkige"));
}

TEST_F(PartingTest, SaysWhenTheyPartedInAGap) {
  real(5).whole = true;
  real(5).objects["Ball"] = at(9);
  real_.frames.erase(real_.frames.begin() + 2, real_.frames.begin() + 4);
  EXPECT_THAT(parting().text, HasSubstr("after frame 2 and by frame 5, the position"));
}

TEST_F(PartingTest, SaysWhenOnlyTheLengthsDiffer) {
  real_ = rolling(1, 3);
  EXPECT_THAT(parting().text, HasSubstr("the test ends after 5 frames on headless and after 3 on orkige"));
  real_ = {};
  EXPECT_THAT(parting().text, HasSubstr("no frame in common"));
}

}  // namespace
}  // namespace testd

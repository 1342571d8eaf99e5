#include "orchestrator/engines/orkige/recording.h"

#include <gmock/gmock.h>

#include <cmath>

namespace testd::guest {
namespace {

constexpr std::string_view twoFrames =
    R"({"frame":7,"objects":[{"id":"nan","pos":[1,-nan,inf],"vel":[0,2,0],"active":1}]}
{"frame":7,"event":"contactBegin","a":"nan","b":"Floor"}
{"frame":7,"event":"scored","objects":"3"}
{"frame":8,"objects":[]}
)";

TEST(OrkigeRecording, GivesEachSampleAndItsEventsToOneFrame) {
  std::vector<TraceFrame> frames(2);
  EXPECT_TRUE(addOrkigeRecording(twoFrames, frames));
  const ObjectState object = frames[0].objects.at("nan").value_or(ObjectState());
  EXPECT_EQ(object.position[0], 1);
  EXPECT_TRUE(std::isnan(object.position[1]));
  EXPECT_EQ(object.velocity[1], 2);
  ASSERT_EQ(frames[0].contacts.size(), 1U);
  EXPECT_EQ(frames[0].contacts[0].b, "Floor");
  EXPECT_THAT(frames[0].events, testing::ElementsAre("scored"));
  EXPECT_THAT(frames[1].objects, testing::IsEmpty());
}

TEST(OrkigeRecording, SaysIfFramesOrObjectsAreMissing) {
  std::vector<TraceFrame> three(3);
  EXPECT_FALSE(addOrkigeRecording(twoFrames, three));
  std::vector<TraceFrame> one(1);
  EXPECT_TRUE(addOrkigeRecording(twoFrames, one));
  EXPECT_FALSE(addOrkigeRecording(R"({"frame":1,"objects":[],"capped":70})", one));
}

}  // namespace
}  // namespace testd::guest

#include "proto/wire/codec.h"

#include <gtest/gtest.h>

#include "orkige/test/v1/agent.pb.h"

namespace testd::codec {
namespace {

std::vector<LeaseEvent> overTheWire(const std::vector<LeaseEvent>& events) {
  EventDecoder decoder;
  std::vector<LeaseEvent> arrived;
  for (const pb::FromPlayer& message : encode(events)) {
    EXPECT_LE(message.ByteSizeLong(), messageLimit);
    pb::FromPlayer parsed;
    EXPECT_TRUE(parsed.ParseFromString(message.SerializeAsString()));
    for (LeaseEvent& event : decoder.decode(parsed)) arrived.push_back(std::move(event));
  }
  return arrived;
}

TEST(Codec, EveryEventArrivesAsItWasSent) {
  const std::vector<LeaseEvent> events{
      {1, Declared{{{"\xff not UTF-8", "scene", false, 3, -2, {"tag"}, {"why"}, {{"gpu", "yes"}}, true}}}},
      {1, Started{"a"}},
      {1, Finished{"a",
                   {Status::error,
                    Cause::incomplete,
                    "text",
                    1.5,
                    7,
                    "a:1",
                    std::string(limits::outputBytes, 'o'),
                    {"careful"}}}},
      {1, Finished{"b", {Status::skip}}},
      {1, Warned{"c", "hm"}},
      {1, Done{2.5}},
      {2, Returned{}},
      {3, Refused{"no", true}}};
  EXPECT_TRUE(overTheWire(events) == events);
}

TEST(Codec, EveryCommandArrivesAsItWasSent) {
  const RunSettings settings{4,
                             1.5,
                             2.5,
                             99,
                             {{"f"}, {"t"}, {"s"}, {"x"}, {"e"}},
                             {{"K", "v"}},
                             6,
                             {{"gpu", "yes"}},
                             {{"device", {"b", "a"}}},
                             7,
                             8,
                             9,
                             10};
  for (const Command& command :
       {Command(OpenRun{1, "/p", settings}),
        Command(OpenRun{1, "", {}, SnapshotName{{Digest::of("x"), 1}, "m", "f"}}),
        Command(Lease{2, 1, Lease::Kind::play, "f", "t", 0, {"x"}, {{"k", "v"}}, true, true}),
        Command(Lease{3, 1}), Command(Recall{{2, 3}}), Command(CloseRun{1})}) {
    pb::Command encoded;
    encode(command, encoded);
    EXPECT_TRUE(decode(encoded) == command);
  }
}

TEST(Codec, ALongListTravelsInPartsOfWhichOnlyTheLastIsComplete) {
  const auto parts =
      overTheWire({{1, Declared{std::vector<Declaration>(1000, {std::string(limits::nameBytes, 'n')})}}});
  size_t tests = 0;
  for (const LeaseEvent& part : parts) {
    tests += std::get<Declared>(part.what).tests.size();
    EXPECT_EQ(std::get<Declared>(part.what).complete, &part == &parts.back());
  }
  EXPECT_EQ(tests, 1000);
}

TEST(Codec, AStatusThatIsMissingOrUnknownIsNeverAPass) {
  for (const int status : {0, 99}) {
    pb::FromPlayer message;
    message.add_events()->mutable_finished()->set_status(static_cast<pb::Finished::Status>(status));
    EXPECT_EQ(std::get<Finished>(EventDecoder().decode(message).at(0).what).verdict.status, Status::error);
  }
}

}  // namespace
}  // namespace testd::codec

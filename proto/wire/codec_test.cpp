#include "proto/wire/codec.h"

#include <gtest/gtest.h>

#include <cmath>

#include "orkige/test/v1/agent.pb.h"
#include "proto/results/trace.h"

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

TEST(Codec, ResultsWithScreenshotsArriveWholeAndShareNoMessage) {
  const Screenshot shot{"\xff", 7, std::string(limits::screenshotBytes, '\0')};
  const LeaseEvent sent{1, Finished{"a", {.screenshots = std::vector(4, shot)}}};
  const std::vector<pb::FromPlayer> messages = encode({sent, sent});
  ASSERT_EQ(messages.size(), 2U);
  for (const pb::FromPlayer& message : messages) EXPECT_TRUE(EventDecoder().decode(message).at(0) == sent);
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
                    {"careful"},
                    0xFEDCBA9876543210},
                   true}},
      {1, CoverageRecord{"a.lua", {{1, 0}, {7, uint64_t{1} << 40U}}}},
      {1, CoverageRecord{"empty.lua"}},
      {1, Finished{"b", {Status::skip}}},
      {1, Finished{"x", {.xfail = "a known bug"}}},
      {1, Finished{"y", {.xfail = ""}}},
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
                             10,
                             Tracing::all,
                             true,
                             true};
  for (const Command& command :
       {Command(OpenRun{1, "/p", settings}),
        Command(OpenRun{1, "", {}, SnapshotName{{Digest::of("x"), 1}, "m", "f"}}),
        Command(Lease{2, 1, Lease::Kind::play, "f", "t", 0, {"x"}, {{"k", "v"}}, true, true, true}),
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

TEST(Codec, ALargeTraceArrivesWhole) {
  Trace trace{.length = 999,
              .hashes = {0, 0xFFFFFFFF},
              .digest = 7,
              .partial = true,
              .matched = false,
              .differsAt = 3,
              .note = "why",
              .firstInput = {{2, {"A"}}, {5}}};
  ObjectState ball{.position = {0.1F, -1e-30F, INFINITY},
                   .rotation = {0, 1, 0, 0},
                   .scale = {2, 2, 2},
                   .velocity = {-0.0F, 3, 0},
                   .size = {1, 2, 1},
                   .shape = ObjectState::Shape::capsule,
                   .body = ObjectState::Body::kinematic,
                   .sensor = true,
                   .active = false};
  ball.normalise();
  for (uint32_t number = 0; number <= trace.length; ++number) {
    trace.frames.push_back({number,
                            number == 0,
                            {{"a \"ball\"", ball}, {"gone", std::nullopt}, {"plain", ObjectState()}},
                            {{"shared.a", "1"}, {"shared.b", std::nullopt}},
                            "a.lua:1",
                            {"A"},
                            {"jump"},
                            {{"a", "b", false}},
                            {"boom"},
                            std::string(2000, '\n')});
  }
  const auto arrived = overTheWire({{1, Traced{std::make_shared<const Trace>(trace)}}});
  ASSERT_EQ(arrived.size(), 1);
  EXPECT_TRUE(*std::get<Traced>(arrived[0].what).trace == trace);
}

TEST(Codec, ATraceThatCannotBeReadArrivesAsNone) {
  for (const char* json : {"{", "[]", R"({"version":2})"}) {
    pb::FromPlayer message;
    pb::TracePart* part = message.add_events()->mutable_trace();
    part->set_json(json);
    part->set_complete(true);
    EXPECT_EQ(std::get<Traced>(EventDecoder().decode(message).at(0).what).trace, nullptr);
  }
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

#include "player_agent/agent/judge.h"

#include <gtest/gtest.h>

#include "player_agent/agent/suite.h"

namespace testd {
namespace {

TEST(Judge, AnXfailExcusesOnlyWhatTheBodyDid) {
  const TestOptions options{.xfail = "a known bug"};
  for (const auto& [cause, status] : {std::pair{Cause::script, Status::pass},
                                      {Cause::budget, Status::pass},
                                      {Cause::timeout, Status::error},
                                      {Cause::memory, Status::error},
                                      {Cause::incomplete, Status::error}}) {
    Judge judge;
    judge.begin(options);
    judge.enter(Judge::Phase::body);
    judge.error(cause, {"it went wrong"});
    EXPECT_EQ(judge.finish().status, status) << nameOf(cause);
  }
}

}  // namespace
}  // namespace testd

#include "orchestrator/scheduler/scheduler.h"

#include <gmock/gmock.h>

namespace testd {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

/// Each action as a line, so that a test reads as a conversation.
class SchedulerTest : public testing::Test {
 protected:
  Lines handle(Event event) {
    Lines lines;
    for (const Action& action : scheduler_.handle(std::move(event))) {
      std::string line = std::visit([](const auto& each) { return describe(each); }, action);
      if (!line.empty()) lines.push_back(std::move(line));
    }
    return lines;
  }

  Lines submit(Lines files, RunId run = 1, StringMap needs = {}) {
    return handle(Submit{.open = {run}, .files = std::move(files), .needs = std::move(needs)});
  }
  Lines join(PlayerId player, StringMap labels = {}, std::string engine = "e") {
    return handle(Joined{player, {.name = "p", .engine = std::move(engine), .labels = std::move(labels)}});
  }
  template <class... What>
  Lines hear(PlayerId player, LeaseId lease, What... what) {
    return handle(Heard{player, {LeaseEvent{lease, std::move(what)}...}});
  }

  static Finished pass(std::string name) { return {std::move(name)}; }
  static constexpr Done slowly{1000};

 private:
  static std::string describe(const Send& send) {
    const std::string to = "p" + std::to_string(send.player);
    if (const auto* lease = std::get_if<Lease>(&send.command)) {
      std::string line = to + " gets #" + std::to_string(lease->id) + " " + testKey(lease->file, lease->test);
      for (const std::string& name : lease->without) line += " without " + name;
      return line;
    }
    const auto* recall = std::get_if<Recall>(&send.command);
    return recall != nullptr ? to + " is asked for #" + std::to_string(recall->leases.front()) : "";
  }
  static std::string describe(const Announce& /*announce*/) { return ""; }
  static std::string describe(const Report& report) {
    const auto* test = std::get_if<TestRecord>(&report.record);
    if (test == nullptr) return std::holds_alternative<WarningRecord>(report.record) ? "warning" : "start";
    const Verdict& verdict = test->verdict;
    return std::string(test->replaced                 ? "attempt"
                       : verdict.cause != Cause::none ? nameOf(verdict.cause)
                                                      : nameOf(verdict.status)) +
           " " + testKey(test->file, test->name);
  }
  static std::string describe(const RunOver& over) {
    return "run " + std::to_string(over.run) + " over" +
           (over.cut ? ", exit " + std::to_string(over.cut->exitCode) + ", " + std::to_string(over.notRun) +
                           " not run"
                     : "");
  }

  Scheduler scheduler_;
};

TEST_F(SchedulerTest, SpreadsFilesEvenlyAndHoldsTheRestBack) {
  join(1);
  join(2);
  EXPECT_THAT(submit({"a", "b", "c", "d", "e"}),
              ElementsAre("p1 gets #1 a", "p2 gets #2 b", "p1 gets #3 c", "p2 gets #4 d"));
  EXPECT_THAT(hear(2, 2, Declared{{{"x"}}}, pass("x"), slowly), ElementsAre("pass b::x", "p2 gets #5 e"));
}

TEST_F(SchedulerTest, WidensTheWindowForQuickUnits) {
  join(1);
  submit(Lines(100, "f"));
  EXPECT_GT(hear(1, 1, Declared{}, Done{0.2}).size(), 10);
}

TEST_F(SchedulerTest, OnePlayerPlaysByPriorityThenSceneOnceEveryFileIsDeclared) {
  join(1);
  submit({"a", "b"});
  EXPECT_THAT(hear(1, 1, Declared{{{"z", "z.oscene"}, {"unwanted", "a.oscene", false}}}, slowly), IsEmpty());
  EXPECT_THAT(hear(1, 2, Declared{{{"m", "m.oscene"}, {"urgent", "z.oscene", true, 0, 5}}}, slowly),
              ElementsAre("p1 gets #3 b::urgent", "p1 gets #4 b::m"));
  EXPECT_THAT(hear(1, 3, pass("urgent"), slowly), ElementsAre("pass b::urgent", "p1 gets #5 a::z"));
}

TEST_F(SchedulerTest, RecallsAnUnstartedLeaseForAnIdlePlayer) {
  join(1);
  submit({"a", "b"});
  EXPECT_THAT(join(2), ElementsAre("p1 is asked for #2"));
  EXPECT_THAT(hear(1, 2, Returned{}), ElementsAre("p2 gets #3 b"));
}

TEST_F(SchedulerTest, ACrashBlamesTheSlotsTestEvenIfNothingWasHeard) {
  join(1);
  submit({"a"});
  EXPECT_THAT(handle(Lost{1, true, "crashed", "", LiveTest{1, "y"}}), ElementsAre("crash a::y"));
  EXPECT_THAT(join(2), ElementsAre("p2 gets #2 a without y"));
  EXPECT_THAT(hear(2, 2, Declared{{{"x"}, {"y"}}}, pass("x"), slowly),
              ElementsAre("pass a::x", "run 1 over"));
}

TEST_F(SchedulerTest, RetriesALostTestKeepsFirstResultsAndIgnoresLateOnes) {
  join(1);
  submit({"a"});
  hear(1, 1, Declared{{{"x"}, {"y"}}}, pass("x"));
  EXPECT_THAT(handle(Lost{1, false, "was killed", "", LiveTest{1, "y"}}),
              ElementsAre("attempt a::y", "warning"));
  join(2);
  EXPECT_THAT(hear(1, 1, pass("y")), IsEmpty());
  EXPECT_THAT(hear(2, 1, pass("y")), IsEmpty());
  EXPECT_THAT(hear(2, 2, Finished{"x", {Status::fail}}, pass("y"), slowly),
              ElementsAre("pass a::y", "run 1 over"));
}

TEST_F(SchedulerTest, NoResultIsAnErrorAndAnInventedPassIsDropped) {
  join(1);
  submit({"a", "b"});
  EXPECT_THAT(hear(1, 1, Declared{{{"x"}}}, pass("other"), slowly), ElementsAre("incomplete a::x"));
  EXPECT_THAT(hear(1, 2, slowly), ElementsAre("incomplete b", "run 1 over"));
}

TEST_F(SchedulerTest, ACancelCountsWhatIsKnownAndHasNoResult) {
  join(1);
  submit({"a"});
  hear(1, 1, Declared{{{"x"}, {"y"}, {"z", "s"}, {"unwanted", "", false}}}, pass("x"));
  EXPECT_THAT(handle(Cancel{1, {130, "stop"}}), ElementsAre("run 1 over, exit 130, 2 not run"));
  EXPECT_THAT(hear(1, 1, pass("y"), slowly), IsEmpty());
}

TEST_F(SchedulerTest, AProjectThatAPlayerRefusesEndsTheRun) {
  join(1);
  submit({});
  EXPECT_THAT(hear(1, 1, Refused{"bad scene", true}, slowly), ElementsAre("run 1 over, exit 2, 0 not run"));
}

TEST_F(SchedulerTest, ASmallRunIsNotStuckBehindALargeOne) {
  join(1);
  submit(Lines(50, "large"));
  submit({"small"}, 2);
  EXPECT_THAT(hear(1, 1, Declared{}, slowly), ElementsAre("p1 gets #3 small"));
}

TEST_F(SchedulerTest, WorkGoesOnlyToPlayersWithItsLabelsAndItsEngine) {
  join(1);
  EXPECT_THAT(submit({"a"}, 1, {{"os", "deck"}}), IsEmpty());
  EXPECT_THAT(join(2, {{"os", "deck"}}), ElementsAre("p2 gets #1 a"));
  EXPECT_THAT(hear(2, 1, Declared{{{.name = "x", .scene = "s", .needs = {{"gpu", "yes"}}}}}, slowly),
              IsEmpty());
  EXPECT_THAT(join(3, {{"os", "deck"}, {"gpu", "yes"}}, "another engine"), IsEmpty());
  EXPECT_THAT(join(4, {{"os", "deck"}, {"gpu", "yes"}}), ElementsAre("p4 gets #2 a::x"));
}

TEST_F(SchedulerTest, HandsOutNothingWhileHeld) {
  join(1);
  handle(Hold{true});
  EXPECT_THAT(submit({"a"}), IsEmpty());
  EXPECT_THAT(handle(Hold{false}), ElementsAre("p1 gets #1 a"));
}

}  // namespace
}  // namespace testd

#include "orchestrator/schedule/scheduler.h"

#include <gmock/gmock.h>

namespace testd {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Lines = std::vector<std::string>;

/// Renders each action as a line of text, so that a test reads as a conversation.
class SchedulerTest : public testing::Test {
 protected:
  Lines handle(Event event) {
    Lines lines;
    for (const Action& action : scheduler_.handle(std::move(event))) {
      if (const auto* send = std::get_if<Send>(&action)) lines.push_back(describe(*send));
      const auto* update = std::get_if<Notify>(&action);
      if (update == nullptr) continue;
      for (const RunEvent& each : update->events) {
        if (const auto* record = std::get_if<Record>(&each)) lines.push_back(describe(*record));
        if (const auto* choice = std::get_if<KindChosen>(&each)) sofar.add(*choice);
        if (const auto* unit = std::get_if<UnitFinished>(&each)) sofar.add(*unit);
        if (const auto* record = std::get_if<Record>(&each)) sofar.add(*record);
      }
      if (update->ending) lines.push_back(describe(update->run, *update->ending));
    }
    std::erase(lines, "");
    return lines;
  }

  Lines submit(Lines files, RunId run = 1, RunSettings settings = {}) {
    return handle(Job{.open = {run, "", std::move(settings)}, .files = std::move(files)});
  }
  void restart() { scheduler_ = Scheduler(100); }
  [[nodiscard]] std::string obstacle() const { return scheduler_.obstacle(1); }
  Lines join(PlayerId player, StringMap labels = {}, std::string engine = "e") {
    return handle(Joined{player, {.name = "p", .engine = std::move(engine), .labels = std::move(labels)}});
  }
  template <class... What>
  Lines receive(PlayerId player, LeaseId lease, What... what) {
    return handle(EventsReceived{player, {LeaseEvent{lease, std::move(what)}...}});
  }

  static Finished pass(std::string name) { return {std::move(name)}; }
  static constexpr Done slowly{1000};
  ResumedRun sofar;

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
  static std::string describe(const Record& record) {
    const auto* test = std::get_if<TestRecord>(&record);
    if (test == nullptr) return std::holds_alternative<WarningRecord>(record) ? "warning" : "start";
    const Verdict& verdict = test->verdict;
    return std::string(test->replaced                 ? "attempt"
                       : test->flaky                  ? "flaky"
                       : verdict.cause != Cause::none ? nameOf(verdict.cause)
                                                      : nameOf(verdict.status)) +
           " " + testKey(test->file, test->name);
  }
  static std::string describe(RunId run, const RunEnd& over) {
    return "run " + std::to_string(run) + " over" +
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
  EXPECT_THAT(receive(2, 2, Declared{{{"x"}}}, pass("x"), slowly), ElementsAre("pass b::x", "p2 gets #5 e"));
}

TEST_F(SchedulerTest, WidensTheWindowForQuickUnits) {
  join(1);
  submit(Lines(100, "f"));
  EXPECT_GT(receive(1, 1, Declared{}, Done{0.2}).size(), 10);
}

TEST_F(SchedulerTest, OnePlayerPlaysByPriorityThenSceneOnceEveryFileIsDeclared) {
  join(1);
  submit({"a", "b"});
  EXPECT_THAT(receive(1, 1, Declared{{{"z", "z.oscene"}, {"unwanted", "a.oscene", false}}}, slowly),
              IsEmpty());
  EXPECT_THAT(receive(1, 2, Declared{{{"m", "m.oscene"}, {"urgent", "z.oscene", true, 0, 5}}}, slowly),
              ElementsAre("p1 gets #3 b::urgent", "p1 gets #4 b::m"));
  EXPECT_THAT(receive(1, 3, pass("urgent"), slowly), ElementsAre("pass b::urgent", "p1 gets #5 a::z"));
}

TEST_F(SchedulerTest, RecallsAnUnstartedLeaseForAnIdlePlayer) {
  join(1);
  submit({"a", "b"});
  EXPECT_THAT(join(2), ElementsAre("p1 is asked for #2"));
  EXPECT_THAT(receive(1, 2, Returned{}), ElementsAre("p2 gets #3 b"));
}

TEST_F(SchedulerTest, RecallsOnlyForAnIdlePlayerThatCouldTakeTheWork) {
  join(1, {{"gpu", "yes"}});
  submit({"a", "b"}, 1, {.needs = {{"gpu", "yes"}}});
  EXPECT_THAT(join(2), IsEmpty());
  EXPECT_THAT(join(3, {{"gpu", "yes"}}), ElementsAre("p1 is asked for #2"));
}

TEST_F(SchedulerTest, RefillsAWindowByWhatLeftItFromAnyPlace) {
  join(1);
  // With the overhead, two such units behind the first take less than turnaroundMs, and three take more.
  Job job{.open = {1}, .files = {"a", "b", "c", "d", "e", "f"}};
  for (const std::string& file : job.files) job.durations[file] = 1;
  EXPECT_EQ(handle(std::move(job)).size(), 4);
  EXPECT_THAT(receive(1, 3, Declared{}, Done{1}), ElementsAre("p1 gets #5 e"));
  EXPECT_THAT(receive(1, 3, Done{1}), IsEmpty());
  EXPECT_THAT(receive(1, 1, Declared{}, Done{1}), ElementsAre("p1 gets #6 f"));
}

TEST_F(SchedulerTest, ACrashBlamesTheSlotsTestEvenIfNothingWasHeard) {
  join(1);
  submit({"a"});
  EXPECT_THAT(handle(Lost{1, {true, "crashed", "", LiveTest{1, "y"}}}), IsEmpty());
  EXPECT_THAT(join(2), ElementsAre("p2 gets #2 a without y"));
  EXPECT_THAT(receive(2, 2, Declared{{{"x"}, {"y"}}}, pass("x"), slowly),
              ElementsAre("crash a::y", "pass a::x", "run 1 over"));
}

TEST_F(SchedulerTest, RetriesALostTestKeepsFirstResultsAndIgnoresLateOnes) {
  join(1);
  submit({"a"});
  receive(1, 1, Declared{{{"x"}, {"y"}}}, pass("x"));
  EXPECT_THAT(handle(Lost{1, {false, "was killed", "", LiveTest{1, "y"}}}),
              ElementsAre("attempt a::y", "warning"));
  join(2);
  EXPECT_THAT(receive(1, 1, pass("y")), IsEmpty());
  EXPECT_THAT(receive(2, 1, pass("y")), IsEmpty());
  EXPECT_THAT(receive(2, 2, Finished{"x", {Status::fail}}, pass("y"), slowly),
              ElementsAre("pass a::y", "run 1 over"));
}

TEST_F(SchedulerTest, NoResultIsAnErrorAndAnInventedPassIsDropped) {
  join(1);
  submit({"a", "b"});
  EXPECT_THAT(receive(1, 1, Declared{{{"x"}}}, pass("other"), slowly), ElementsAre("incomplete a::x"));
  EXPECT_THAT(receive(1, 2, slowly), ElementsAre("incomplete b", "run 1 over"));
}

TEST_F(SchedulerTest, ACancelCountsWhatIsKnownAndHasNoResult) {
  join(1);
  submit({"a"});
  receive(1, 1, Declared{{{"x"}, {"y"}, {"z", "s"}, {"unwanted", "", false}}}, pass("x"));
  EXPECT_THAT(handle(Cancel{1, {130, "stop"}}), ElementsAre("run 1 over, exit 130, 2 not run"));
  EXPECT_THAT(receive(1, 1, pass("y"), slowly), IsEmpty());
}

TEST_F(SchedulerTest, AProjectThatAPlayerRefusesEndsTheRun) {
  join(1);
  submit({});
  EXPECT_THAT(receive(1, 1, Refused{"bad scene", true}, slowly),
              ElementsAre("run 1 over, exit 2, 0 not run"));
}

TEST_F(SchedulerTest, ASmallRunIsNotStuckBehindALargeOne) {
  join(1);
  submit(Lines(50, "large"));
  EXPECT_THAT(submit(Lines(3, "small"), 2), ElementsAre("p1 is asked for #2"));
  EXPECT_THAT(receive(1, 2, Returned{}), ElementsAre("p1 gets #3 small"));
  receive(1, 1, Declared{}, slowly);
  EXPECT_THAT(receive(1, 3, Declared{}, Done{1}), testing::Contains(testing::EndsWith("small")));
}

TEST_F(SchedulerTest, WorkGoesOnlyToPlayersWithItsLabelsAndItsEngine) {
  join(1);
  EXPECT_THAT(submit({"a"}, 1, {.needs = {{"os", "deck"}}}), IsEmpty());
  EXPECT_THAT(join(2, {{"os", "deck"}}), ElementsAre("p2 gets #1 a"));
  EXPECT_THAT(receive(2, 1, Declared{{{.name = "x", .scene = "s", .needs = {{"gpu", "yes"}}}}}, slowly),
              IsEmpty());
  EXPECT_EQ(obstacle(), "no player has the label gpu=yes");
  EXPECT_THAT(join(3, {{"gpu", "yes"}}), IsEmpty());
  EXPECT_EQ(obstacle(), "no player has all of the labels gpu=yes, os=deck");
  EXPECT_THAT(join(4, {{"os", "deck"}, {"gpu", "yes"}}, "another engine"), ElementsAre("p4 gets #2 a::x"));
}

TEST_F(SchedulerTest, ARunKeepsToOneKindOfPlayerAndPrefersOneWithAnAgent) {
  join(1, {}, stockEngine);
  join(2, {}, stockEngine);
  join(3);
  EXPECT_THAT(submit({"a", "b", "c"}), ElementsAre("p3 gets #1 a", "p3 gets #2 b"));
  handle(Lost{3, {false, "left", "", LiveTest{}}});
  EXPECT_THAT(obstacle(), testing::HasSubstr("no player is left of the kind"));
}

TEST_F(SchedulerTest, EachValueRunsTheSuiteAndSkipsWhatRequiresAnother) {
  join(1, {{"device", "a"}});
  join(2, {{"device", "b"}});
  EXPECT_THAT(submit({"f"}, 1, {.each = {{"device", {"a", "b"}}}}),
              ElementsAre("p1 gets #1 f", "p2 gets #2 f"));
  const Declared tests{{{"any"}, {.name = "only", .needs = {{"device", "b"}}}}};
  EXPECT_THAT(receive(1, 1, tests, pass("any"), pass("only"), slowly),
              ElementsAre("pass f::any [device=a]", "skip f::only [device=a]"));
  EXPECT_THAT(receive(2, 2, tests, pass("any"), pass("only"), slowly),
              ElementsAre("pass f::any [device=b]", "pass f::only [device=b]", "run 1 over"));
}

TEST_F(SchedulerTest, FramelessTestsThatRequireMoreRunInAGroupOfTheirOwn) {
  join(1, {{"gpu", "yes"}});
  submit({"f"});
  EXPECT_THAT(
      receive(1, 1, Declared{{{"any"}, {.name = "draws", .needs = {{"gpu", "yes"}}}}}, pass("any"), slowly),
      ElementsAre("pass f::any", "p1 gets #2 f"));
  EXPECT_THAT(receive(1, 2, Finished{"any", {Status::fail}}, pass("draws"), slowly),
              ElementsAre("pass f::draws", "run 1 over"));
}

TEST_F(SchedulerTest, HistoryPutsTheLongestFirstOnlyWhenAskedTo) {
  join(1);
  const Durations durations{{"a", 10}, {"b", 30}, {"c", 20}};
  EXPECT_THAT(
      handle(Job{.open = {1}, .files = {"a", "b", "c"}, .durations = durations, .longestFirst = true}),
      ElementsAre("p1 gets #1 b", "p1 gets #2 c"));
  restart();
  join(1);
  EXPECT_THAT(handle(Job{.open = {1}, .files = {"a", "b", "c"}, .durations = durations}),
              ElementsAre("p1 gets #101 a", "p1 gets #102 b"));
}

TEST_F(SchedulerTest, ALongRoundTripWidensTheWindow) {
  join(1);
  handle(Measured{1, 50});
  submit(Lines(100, "f"));
  EXPECT_GE(receive(1, 1, Declared{}, Done{1}).size(), 50);
}

TEST_F(SchedulerTest, ALossThatNobodySawGetsEachStartConfirmedAndSparesWhatHadNotBegun) {
  join(1);
  submit({"a"});
  EXPECT_THAT(handle(Lost{1, {.how = "left"}}), ElementsAre("attempt a", "warning"));
  join(2);
  EXPECT_THAT(handle(Lost{2, {.how = "left"}}), ElementsAre("warning"));
  join(3);
  receive(3, 3, Declared{{{"x"}}}, Started{"x"});
  EXPECT_THAT(handle(Lost{3, {.how = "left"}}), ElementsAre("attempt a::x", "warning"));
}

TEST_F(SchedulerTest, ARunThatIsTakenUpAgainSkipsWhatIsSettledAndRepeatsNoResult) {
  join(1);
  submit({"whole", "plays", "torn"});
  receive(1, 1, Declared{{{"x"}}}, pass("x"), slowly);
  const Declared plays{{{"x"}, {"p", "s"}, {"q", "s"}}};
  receive(1, 2, plays, pass("x"), slowly);
  join(2);
  receive(2, 4, pass("p"), slowly);
  receive(1, 3, Declared{{{"x"}, {"y"}}}, pass("x"));

  restart();
  join(1);
  EXPECT_THAT(handle(Job{.open = {1}, .files = {"whole", "plays", "torn"}, .earlier = sofar}),
              ElementsAre("p1 gets #101 plays", "p1 gets #102 torn"));
  EXPECT_THAT(receive(1, 101, plays, slowly), IsEmpty());
  EXPECT_THAT(receive(1, 102, Declared{{{"x"}, {"y"}}}, pass("x"), pass("y"), slowly),
              ElementsAre("pass torn::y", "p1 gets #103 plays::q"));
}

TEST_F(SchedulerTest, ARunThatIsTakenUpAgainRemembersFailedTries) {
  join(1);
  submit({"a"}, 1, {.retries = 1});
  EXPECT_THAT(receive(1, 1, Declared{{{"x"}}}, Finished{"x", {Status::fail}}), ElementsAre("attempt a::x"));

  restart();
  join(1);
  handle(Job{.open = {1, "", {.retries = 1}}, .files = {"a"}, .earlier = sofar});
  EXPECT_THAT(receive(1, 101, Declared{{{"x"}}}, pass("x")), ElementsAre("flaky a::x"));
}

TEST_F(SchedulerTest, ARunThatIsTakenUpAgainCountsNoEarlierResultAsNotRun) {
  const Declared tests{{{"x"}, {"y"}}};
  join(1);
  submit({"a"});
  receive(1, 1, tests, pass("x"));

  restart();
  join(1);
  handle(Job{.open = {1}, .files = {"a"}, .earlier = sofar});
  receive(1, 101, tests);
  EXPECT_THAT(handle(Cancel{1, {130, "stop"}}), ElementsAre("run 1 over, exit 130, 1 not run"));
}

TEST_F(SchedulerTest, ACrashIsRetriedEvenIfItTookTheDeclarationWithIt) {
  join(1);
  submit({"a"}, 1, {.retries = 1});
  handle(Lost{1, {true, "crashed", "", LiveTest{1, "x"}}});
  EXPECT_THAT(join(2), ElementsAre("p2 gets #2 a without x"));
  EXPECT_THAT(receive(2, 2, Declared{{{"x"}}}, slowly), ElementsAre("attempt a::x", "p2 gets #3 a"));
}

TEST_F(SchedulerTest, AFileThatCrashesAsItIsPutAwayIsNotRetriedForEver) {
  join(1);
  submit({"a"}, 1, {.retries = 1});
  receive(1, 1, Declared{{{"x"}}}, Finished{"x", {Status::fail}});
  EXPECT_THAT(handle(Lost{1, {true, "crashed", "", LiveTest{1, ""}}}), ElementsAre("crash a"));
  join(2);
  receive(2, 2, Finished{"x", {Status::fail}});
  EXPECT_THAT(handle(Lost{2, {true, "crashed", "", LiveTest{2, ""}}}), ElementsAre("warning", "run 1 over"));
}

TEST_F(SchedulerTest, AShardOfWholeFilesSkipsWhatItsOwnFilesCannotRun) {
  join(1, {{"device", "a"}});
  handle(Job{.open = {1, "", {.needs = {{"device", "a"}}, .shard = {2, 2}}},
             .files = {"e", "f"},
             .shard = {.byFile = true}});
  EXPECT_THAT(receive(1, 1, Declared{{{.name = "x", .needs = {{"device", "b"}}}}}, slowly),
              ElementsAre("skip f::x", "run 1 over"));
}

TEST_F(SchedulerTest, ARunThatIsTakenUpAgainKeepsItsKindOfPlayerAndItsFailedTries) {
  join(1);
  submit({"a"}, 1, {.retries = 1});
  EXPECT_THAT(receive(1, 1, Declared{{{"x"}}}, Finished{"x", {Status::fail}}), ElementsAre("attempt a::x"));
  restart();
  join(1, {}, "another engine");
  EXPECT_THAT(handle(Job{.open = {1, "", {.retries = 1}}, .files = {"a"}, .earlier = sofar}), IsEmpty());
  join(2);
  EXPECT_THAT(receive(2, 101, Declared{{{"x"}}}, Finished{"x", {Status::fail}}), ElementsAre("fail a::x"));
}

TEST_F(SchedulerTest, APlayerThatCannotTakePartIsLeftOutUntilNoOtherIsLeft) {
  join(1);
  join(2);
  submit({"a", "b"});
  EXPECT_THAT(receive(1, 1, Refused{"disk full"}, pass("x"), slowly), ElementsAre("warning", "p2 gets #3 a"));
  EXPECT_THAT(receive(2, 2, Refused{"disk full"}), ElementsAre("run 1 over, exit 3, 0 not run"));
}

TEST_F(SchedulerTest, PlayTestsOfARunThatStillWaitsForALabelAreNotStarvedByAnotherRun) {
  join(1, {{"device", "a"}});
  submit({"f"}, 1, {.each = {{"device", {"a", "b"}}}});
  submit(Lines(50, "large"), 2);
  EXPECT_THAT(receive(1, 1, Declared{{{"p", "s"}}}, Done{1}), ElementsAre("p1 gets #3 f::p"));
}

TEST_F(SchedulerTest, HandsOutNothingWhileHeld) {
  join(1);
  handle(Hold{true});
  EXPECT_THAT(submit({"a"}), IsEmpty());
  EXPECT_THAT(handle(Hold{false}), ElementsAre("p1 gets #1 a"));
}

}  // namespace
}  // namespace testd

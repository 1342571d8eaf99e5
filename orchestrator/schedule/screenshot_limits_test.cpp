#include "orchestrator/schedule/screenshot_limits.h"

#include <gmock/gmock.h>

#include "orchestrator/schedule/run_event_queue.h"

namespace testd {
namespace {

using testing::ElementsAre;

Screenshot pictureOf(std::string name, size_t bytes = 100) {
  return {std::move(name), 1, "\x89PNG\r\n\x1a\n" + std::string(bytes - 8, 'x')};
}

std::vector<std::string> picturesIn(const Verdict& verdict) {
  std::vector<std::string> names(verdict.screenshots.size());
  std::ranges::transform(verdict.screenshots, names.begin(), &Screenshot::name);
  return names;
}

TEST(ScreenshotLimits, AFullTestKeepsTheFailingFrameThoughItComesLast) {
  Verdict verdict{.status = Status::fail};
  for (const char* name : {"a", "b", "c", "d", "e", ""})
    verdict.screenshots.push_back(pictureOf(name, limits::screenshotBytes));
  applyTestLimits(verdict);
  EXPECT_THAT(picturesIn(verdict), ElementsAre("a", "b", "c", ""));
  EXPECT_THAT(verdict.warnings, ElementsAre(testing::EndsWith("was dropped, along with 1 other")));
}

TEST(ScreenshotLimits, TinyPicturesAreLimitedByTheirNumber) {
  Verdict verdict{.status = Status::pass, .screenshots = std::vector(1001, pictureOf("a"))};
  applyTestLimits(verdict);
  EXPECT_EQ(verdict.screenshots.size(), 1000U);
  EXPECT_THAT(verdict.warnings, ElementsAre(testing::HasSubstr("more than 1000")));
}

TEST(ScreenshotLimits, ARunThatFillsUpDropsPassesFirstAndFailingFramesLast) {
  const auto kept = [](Status status, size_t quartersUsed) {
    Verdict verdict{.status = status, .screenshots = {pictureOf("named"), pictureOf("")}};
    size_t bytes = limits::screenshotBytesPerRun / 4 * quartersUsed;
    const bool all = applyRunLimit(verdict, bytes);
    EXPECT_EQ(all, verdict.screenshots.size() == 2);
    return picturesIn(verdict);
  };
  EXPECT_THAT(kept(Status::pass, 1), ElementsAre("named", ""));
  EXPECT_THAT(kept(Status::pass, 2), ElementsAre());
  EXPECT_THAT(kept(Status::fail, 2), ElementsAre("named", ""));
  EXPECT_THAT(kept(Status::error, 3), ElementsAre(""));
  EXPECT_THAT(kept(Status::fail, 4), ElementsAre());
}

TEST(ScreenshotLimits, AResumedRunCountsWhatItHadAndDoesNotWarnAgain) {
  const TestRecord test{"f", "new", {.status = Status::pass, .screenshots = {pictureOf("a")}}};
  ResumedRun earlier;
  earlier.add(TestRecord{"f", "old", {.screenshots = {pictureOf("", limits::screenshotBytesPerRun / 2)}}});
  earlier.add(WarningRecord{.message = runLimitWarning()});
  RunEventQueue queue(earlier);
  queue.add(test);
  EXPECT_THAT(queue.take(), ElementsAre(RunEvent(TestRecord{"f", "new", {.status = Status::pass}})));
}

}  // namespace
}  // namespace testd

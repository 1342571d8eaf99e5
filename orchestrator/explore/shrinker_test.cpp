#include "orchestrator/explore/shrinker.h"

#include <gmock/gmock.h>

#include <deque>

#include "orchestrator/explore/random.h"
#include "orchestrator/explore/route_edits.h"
#include "orchestrator/explore/state_archive.h"
#include "orchestrator/explore/trials.h"

namespace testd::explore {
namespace {

const Input* press(size_t key) {
  static const std::array<Input, 4> inputs{{{"press", "0"}, {"press", "1"}, {"press", "2"}, {"press", "3"}}};
  return &inputs.at(key);
}

const Input* release(size_t key) {
  static const std::array<Input, 4> inputs{
      {{"release", "0"}, {"release", "1"}, {"release", "2"}, {"release", "3"}}};
  return &inputs.at(key);
}

Route randomRoute(Random& random, size_t steps) {
  Route route{.wait = 1};
  std::array<bool, 4> held{};
  while (route.steps.size() < steps) {
    const size_t key = random.below(held.size());
    held.at(key) = !held.at(key);
    route.steps.push_back(
        {static_cast<uint32_t>(1 + random.below(20)), held.at(key) ? press(key) : release(key)});
  }
  return route;
}

/// A game that answers later, as players do.
class FakeGame {
 public:
  explicit FakeGame(std::function<bool(const Route&)> works) : works_(std::move(works)) {}

  Attempt attempt() {
    return [this](const Route& route, const auto& then) {
      answers_.emplace_back([=, this] { then(works_(route) ? std::optional(route) : std::nullopt); });
    };
  }
  void answerAll() {
    for (; !answers_.empty(); answers_.pop_front()) std::function(answers_.front())();
  }

 private:
  std::function<bool(const Route&)> works_;
  std::deque<std::function<void()>> answers_;
};

TEST(Shrinker, LeavesNoStepThatCanBeDropped) {
  for (uint64_t seed = 0; seed < 50; ++seed) {
    Random random(seed);
    const Route first = randomRoute(random, 5 + random.below(60));
    std::vector<const Input*> needed;
    for (const Step& step : first.steps) {
      if (random.oneIn(8)) needed.push_back(step.input);
    }
    FakeGame game([&](const Route& route) {
      size_t found = 0;
      for (const Step& step : route.steps)
        found += found < needed.size() && step.input == needed[found] ? 1 : 0;
      return found == needed.size();
    });
    Route shortest = first;
    shrink(first, remembering(game.attempt()), [&](Route route) { shortest = std::move(route); });
    game.answerAll();
    std::vector<const Input*> kept;
    for (const Step& step : shortest.steps) kept.push_back(step.input);
    EXPECT_EQ(kept, needed) << "seed " << seed;
  }
}

TEST(Shrinker, MovesAStepAwayFromTheEdgeOfWhatWorks) {
  FakeGame game([](const Route& route) {
    return route.steps.size() == 1 && route.steps[0].wait >= 40 && route.steps[0].wait <= 48;
  });
  Route centred;
  Leeway leeway;
  shrinkWithLeeway({{{40, press(0)}}, 1}, game.attempt(), [&](Route route, Leeway measured) {
    centred = std::move(route);
    leeway = measured;
  });
  game.answerAll();
  EXPECT_THAT(centred.steps, testing::ElementsAre(Step{44, press(0)}));
  EXPECT_EQ(leeway.tried, 4);
  EXPECT_EQ(leeway.survived, 4);
}

TEST(RouteEdits, AMovedTapTakesItsReleaseAndLeavesTheRestInPlace) {
  const Route route{{{10, press(0)}, {1, release(0)}, {1, press(1)}, {5, press(0)}}, 7};
  EXPECT_EQ(withMovedStep(route, 0, 3),
            (Route{{{12, press(1)}, {1, press(0)}, {1, release(0)}, {3, press(0)}}, 7}));
  EXPECT_EQ(withMovedStep(route, 0, 6), std::nullopt);
  EXPECT_EQ(withMovedStep(route, 0, -11), std::nullopt);
}

TEST(RouteEdits, ACutSpanKeepsWhatIsHeldAtItsEnd) {
  const Route route{{{10, press(0)}, {10, press(1)}, {10, release(0)}, {10, press(0)}, {10, press(2)}}, 7};
  EXPECT_EQ(withoutSpan(route, {1, 4}, {4, 3}),
            (Route{{{10, press(0)}, {4, press(1)}, {0, press(0)}, {7, press(2)}}, 7}));
}

TEST(Trials, HandlesResultsInTheOrderOfTheirRequests) {
  Trials trials;
  std::string handled;
  for (const char name : {'a', 'b'})
    trials.request({}, [&handled, name](const TrialResult&) { handled += name; });
  const auto requests = trials.takeRequests();
  trials.deliver(requests.at(1).first, {});
  EXPECT_FALSE(trials.handleNext());
  trials.deliver(requests.at(0).first, {});
  EXPECT_TRUE(trials.handleNext() && trials.handleNext());
  EXPECT_EQ(handled, "ab");
}

TEST(StateArchive, KeepsTheQuickestWayToAFeatureAndHasABound) {
  Random random(1);
  StateArchive archive;
  for (const uint32_t frame : {50, 20, 30})
    archive.add(featureOf(FeatureKind::line, 8), {nullptr, {.frame = frame}}, random);
  EXPECT_EQ(archive.choose(random)->at.frame, 20);
  for (uint64_t hash = 0; hash < 2 * StateArchive::capacity; ++hash)
    archive.add(featureOf(FeatureKind::place, hash * 8), {}, random);
  EXPECT_EQ(archive.size(), StateArchive::capacity + 1);
}

}  // namespace
}  // namespace testd::explore

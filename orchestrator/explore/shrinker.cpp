#include "orchestrator/explore/shrinker.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>

#include "orchestrator/explore/route_edits.h"
#include "proto/base/text.h"

namespace testd::explore {
namespace {

using Results = std::vector<std::optional<Route>>;

uint64_t digestOf(const Route& route) {
  uint64_t digest = stableHash(std::to_string(route.wait), route.loopFrom.value_or(0));
  for (const auto& [wait, input] : route.steps)
    digest = stableHash(std::to_string(wait) + input->verb + input->arguments, digest);
  return digest;
}

/// Tries each edit of a pass on the best route so far, a few at a time, and repeats the passes until a round
/// of them changes nothing.
class Shrinker : public std::enable_shared_from_this<Shrinker> {
 public:
  Shrinker(Route route, Attempt attempt, bool shortensWaits, std::function<void(Route)> done)
      : best_(std::move(route)),
        attempt_(std::move(attempt)),
        done_(std::move(done)),
        roundsWithWaits_(shortensWaits ? 3 : 0) {}

  void resume() {
    std::vector<Route> batch;
    std::vector<size_t> numbers;
    while (batch.empty()) {
      if (framesLeft_ == 0 || (passes_.empty() && !beginRound())) return done_(std::move(best_));
      // Each pass has at most two edits for each step, and two for the last wait.
      for (; next_ < 2 * (best_.steps.size() + 1) && batch.size() < batchSize_; ++next_) {
        auto edited = passes_.front()(best_, next_ / 2, next_ % 2 == 0 ? Time::cut : Time::kept);
        if (!edited || std::ranges::count(batch, *edited) > 0) continue;
        framesLeft_ -= std::min(framesLeft_, edited->waitedFrames());
        batch.push_back(std::move(*edited));
        numbers.push_back(next_);
      }
      if (!batch.empty()) break;
      passes_.pop_front();
      next_ = 0;
    }
    batchSize_ = std::min(batchSize_ + 2, largestBatch);
    attemptAll(attempt_, std::move(batch), [self = shared_from_this(), numbers](Results results) {
      self->takeFirstBetter(results, numbers);
      self->resume();
    });
  }

 private:
  using Pass = std::function<std::optional<Route>(const Route& route, size_t index, Time time)>;
  static constexpr size_t smallestBatch = 2;
  static constexpr size_t largestBatch = 8;

  void takeFirstBetter(Results& results, const std::vector<size_t>& numbers) {
    const auto sizeOf = [](const Route& route) {
      return std::tuple(route.steps.size(), route.waitedFrames(), heldFrames(route));
    };
    for (size_t i = 0; i < results.size(); ++i) {
      std::optional<Route>& result = results[i];
      if (!result || sizeOf(*result) >= sizeOf(best_)) continue;
      best_ = std::move(*result);
      next_ = numbers[i] - numbers[i] % 2;
      hasChanged_ = true;
      batchSize_ = smallestBatch;
      return;
    }
  }

  bool beginRound() {
    if (!std::exchange(hasChanged_, false)) return false;
    passes_.emplace_back(
        [](const Route& route, size_t index, Time /*time*/) { return withoutControl(route, index); });
    for (size_t count = best_.steps.size(); count > 2; count = (count + 1) / 2) {
      passes_.emplace_back([count](const Route& route, size_t index, Time time) {
        return withoutSteps(route, index * count, count, time);
      });
    }
    passes_.emplace_back(withoutPair);
    passes_.emplace_back(
        [](const Route& route, size_t index, Time time) { return withoutSteps(route, index, 1, time); });
    if (roundsWithWaits_ == 0) return true;
    --roundsWithWaits_;
    passes_.emplace_back(
        [](const Route& route, size_t index, Time /*time*/) { return withTap(route, index); });
    passes_.emplace_back([](const Route& route, size_t index, Time time) {
      return withShorterWait(route, index, time == Time::cut ? UINT32_MAX : 2);
    });
    return true;
  }

  Route best_;
  const Attempt attempt_;
  const std::function<void(Route)> done_;
  int roundsWithWaits_;
  std::deque<Pass> passes_;
  /// A success makes the rest of its batch useless, so batches are small while edits succeed.
  size_t batchSize_ = smallestBatch;
  /// The number of the current pass's next edit.
  size_t next_ = 0;
  /// A route that needs thousands of steps would otherwise take hours.
  uint64_t framesLeft_ = 3'000'000;
  bool hasChanged_ = true;
};

/// Goes through a route's steps, and measures the leeway of each. With `moves`, it also centres those that
/// lack it.
class Sweep : public std::enable_shared_from_this<Sweep> {
 public:
  Sweep(Route route, Attempt attempt, bool moves, std::function<void(Route, Leeway)> done)
      : route_(std::move(route)), attempt_(std::move(attempt)), moves_(moves), done_(std::move(done)) {}

  void resume() {
    // A release only ends what its press began.
    while (index_ < route_.steps.size() && route_.steps[index_].input->verb == "release" &&
           route_.steps[index_].wait <= 3)
      ++index_;
    if (index_ == route_.steps.size()) return done_(std::move(route_), leeway_);
    results_.clear();
    tryMoves({-2, -1, 1, 2}, [this] {
      const auto survived = static_cast<size_t>(
          std::ranges::count_if(results_, [](const auto& each) { return each.second.has_value(); }));
      leeway_ = {leeway_.tried + results_.size(), leeway_.survived + survived};
      if (!moves_ || survived == results_.size()) return advance();
      tryMoves({-12, -8, -6, -4, -3, 3, 4, 6, 8, 12}, [this] {
        centre();
        advance();
      });
    });
  }

 private:
  void advance() {
    ++index_;
    resume();
  }

  void tryMoves(std::initializer_list<int> distances, const std::function<void()>& then) {
    std::vector<Route> routes;
    std::vector<int> possible;
    for (const int frames : distances) {
      if (auto moved = withMovedStep(route_, index_, frames)) {
        routes.push_back(std::move(*moved));
        possible.push_back(frames);
      }
    }
    attemptAll(attempt_, std::move(routes), [self = shared_from_this(), possible, then](Results results) {
      for (size_t i = 0; i < results.size(); ++i) self->results_[possible[i]] = std::move(results[i]);
      then();
    });
  }

  void centre() {
    results_[0] = route_;
    auto earliest = results_.find(0);
    auto latest = earliest;
    while (earliest != results_.begin() && std::prev(earliest)->second) --earliest;
    while (std::next(latest) != results_.end() && std::next(latest)->second) ++latest;
    route_ = results_.lower_bound((earliest->first + latest->first) / 2)->second.value_or(route_);
  }

  Route route_;
  const Attempt attempt_;
  const bool moves_;
  const std::function<void(Route, Leeway)> done_;
  size_t index_ = 0;
  /// By how far the current step was moved.
  std::map<int, std::optional<Route>> results_;
  Leeway leeway_;
};

/// Centres the steps until that changes nothing, so many times at most. That may make a step needless.
void centreSteps(const Route& route, const Attempt& attempt, int sweeps,
                 const std::function<void(Route, Leeway)>& done) {
  std::make_shared<Sweep>(route, attempt, sweeps > 0, [=](Route centred, Leeway leeway) {
    if (centred.steps == route.steps) return done(route, leeway);
    std::make_shared<Shrinker>(std::move(centred), attempt, false, [=](const Route& shorter) {
      centreSteps(shorter, attempt, sweeps - 1, done);
    })->resume();
  })->resume();
}

}  // namespace

void attemptAll(const Attempt& attempt, std::vector<Route> routes, const std::function<void(Results)>& then) {
  const auto results = std::make_shared<Results>(routes.size());
  const auto awaited = std::make_shared<size_t>(routes.size());
  if (routes.empty()) then({});
  for (size_t i = 0; i < routes.size(); ++i) {
    attempt(std::move(routes[i]), [results, awaited, then, i](std::optional<Route> result) {
      (*results)[i] = std::move(result);
      if (--*awaited == 0) then(std::move(*results));
    });
  }
}

Attempt remembering(Attempt attempt) {
  const auto known = std::make_shared<std::unordered_map<uint64_t, std::optional<Route>>>();
  return [known, attempt = std::move(attempt)](Route route, const auto& then) {
    const uint64_t digest = digestOf(route);
    if (known->contains(digest)) return then(known->at(digest));
    attempt(std::move(route), [known, digest, then](std::optional<Route> result) {
      then((*known)[digest] = std::move(result));
    });
  };
}

void shrink(Route route, Attempt attempt, std::function<void(Route)> done) {
  std::make_shared<Shrinker>(std::move(route), std::move(attempt), true, std::move(done))->resume();
}

void shrinkWithLeeway(Route route, Attempt attempt, std::function<void(Route, Leeway)> done) {
  constexpr int sweeps = 2;
  Attempt copy = attempt;
  shrink(std::move(route), std::move(copy),
         [attempt = std::move(attempt), done = std::move(done)](const Route& shortest) {
           centreSteps(shortest, attempt, sweeps, done);
         });
}

}  // namespace testd::explore

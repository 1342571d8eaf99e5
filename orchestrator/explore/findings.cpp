#include "orchestrator/explore/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "orchestrator/explore/route_edits.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/results/check_rules.h"

namespace testd::explore {
namespace {

constexpr size_t mostWarnings = 20;
/// Growth counts as unbounded if it lasts for ten minutes of play, and for at least so many rounds.
constexpr uint64_t growthFrames = 36'000;
constexpr uint64_t fewestRounds = 128;
constexpr uint64_t mostRounds = 4096;

uint32_t roundsToProve(const Route& route) {
  const uint64_t round = std::max<uint64_t>(route.waitedFrames(route.loopFrom.value_or(0)), 1);
  return static_cast<uint32_t>(std::clamp(std::bit_ceil(growthFrames / round), fewestRounds, mostRounds));
}

/// Returns the part of a route that led to a symptom.
Route routeOf(const Symptom& symptom, const Route& played, const Walked& walked) {
  if (symptom.kind == "growth") return played;
  return routeTo(walked.steps, symptom.at.value_or(walked.end));
}

/// Returns the route without each of its longest detours: a stretch after which an object is where it was
/// before.
std::vector<Route> withoutDetours(const Route& route, const Walked& walked) {
  constexpr uint32_t shortestDetour = 60;
  constexpr size_t most = 16;
  std::map<std::pair<std::string_view, uint64_t>, Moment> firstVisits;
  std::multimap<uint32_t, std::pair<Moment, Moment>, std::greater<>> detours;
  for (const Walked::State& state : walked.states) {
    for (const uint64_t cell : state.cells) {
      const Moment& first =
          firstVisits.try_emplace({walked.scenes[state.scene].path, cell}, state.at).first->second;
      if (state.at.frame >= first.frame + shortestDetour && state.at.steps <= route.steps.size())
        detours.emplace(state.at.frame - first.frame, std::pair(first, state.at));
    }
  }
  std::vector<Route> routes;
  for (auto each = detours.begin(); each != detours.end() && routes.size() < most; ++each)
    routes.push_back(withoutSpan(route, each->second.first, each->second.second));
  return routes;
}

/// Returns a message if a symptom is the fault of how the search was asked for, and not of the game.
std::optional<std::string> mistakeOf(const Case& found) {
  const Symptom& symptom = found.symptom;
  const Origin& origin = *found.origin;
  if (symptom.kind == "hang" && symptom.subject == walkFile)
    return "an expression of --goal or --state never returns";
  if (symptom.kind == "hang" && isExploreFile(symptom.subject)) return symptom.message + " in this function";
  if (symptom.kind == "script-error" && symptom.subject == origin.scene && !origin.file.empty())
    return fmt::format("{}: explore({}) cannot start: {}", origin.file, luaQuoted(origin.name),
                       symptom.message);
  return std::nullopt;
}

/// Updates a case with what a walk showed, and returns whether that was its symptom.
bool update(Case& found, const Route& played, const Walked& walked) {
  const Symptom* symptom = walked.find(found.symptom.signature());
  if (symptom == nullptr) return false;
  found.route = routeOf(*symptom, played, walked);
  found.frames = symptom->at.value_or(walked.end).frame;
  found.hasGoalRaised = walked.hasGoalRaised;
  found.symptom = *symptom;
  return true;
}

}  // namespace

void Findings::take(const Walk& walk, const Walked& walked) {
  const Symptom* leak = walk.rounds > 0 ? newLeakIn(walked) : nullptr;
  for (const Symptom& symptom : walked.symptoms) {
    if (symptom.kind == "strays" || (symptom.kind == "growth" && &symptom != leak)) continue;
    if (isIgnored(walker_.settings().ignore, symptom.kind, walk.origin->scene)) continue;
    if (symptom.kind != "goal" && !known_.insert(symptom.signature()).second) continue;
    if (symptom.kind == "warning" && ++warnings_ > mostWarnings) continue;
    Case found{.origin = walk.origin,
               .symptom = symptom,
               .rounds = walk.rounds,
               .lineLimit = walk.lineLimit,
               .isUntimed = symptom.kind == "hang",
               .soughtGoal = walk.seeksGoal};
    update(found, walk.route, walked);
    if (symptom.kind == "growth") {
      verifyGrowth(std::move(found));
    } else {
      verify(std::move(found));
    }
  }
}

void Findings::takeErrors(const Case& found, const Walked& walked) {
  take({.origin = found.origin, .lineLimit = walker_.lineLimit}, walked);
}

const Symptom* Findings::newLeakIn(const Walked& walked) const {
  const auto isKnown = [&](const Symptom& each) {
    return each.kind == "growth" && (knows(each.signature()) || leaking_.contains(each.subject));
  };
  const auto first = std::ranges::find(walked.symptoms, "growth", &Symptom::kind);
  return first != walked.symptoms.end() && std::ranges::none_of(walked.symptoms, isKnown) ? &*first : nullptr;
}

void Findings::replay(const Case& found, Route route, std::function<void(const Walked&)> then, bool closer) {
  const std::string& kind = found.symptom.kind;
  if (found.symptom.at)
    route.wait += spareFrames + (kind == "lost-body" && route.wait < lostBodyFrames ? lostBodyFrames : 0);
  // A goal and an error are seen in every frame, however seldom the state is looked at.
  const uint32_t watch = closer || kind == "not-finite" || kind == "lost-body" ? 1
                         : kind == "goal"                                      ? spareFrames
                                                                               : 0;
  walker_.play({.origin = found.origin,
                .route = std::move(route),
                .watch = watch,
                .rounds = found.rounds,
                .seeksGoal = kind == "goal" || (found.isUntimed && found.soughtGoal),
                .lineLimit = found.isUntimed  ? 0
                             : kind == "hang" ? found.lineLimit
                                              : walker_.lineLimit},
               std::move(then));
}

void Findings::verify(Case found) {
  const auto then = [this, found](const Walked& walked) mutable {
    if (update(found, Route(found.route), walked)) {
      found.isUntimed = false;
      if (auto mistake = mistakeOf(found)) return void(mistake_ = std::move(mistake));
      cutDetours(found, walked);
    } else if (found.symptom.kind == "hang") {
      // The frame was just heavy.
      walker_.lineLimit = std::max(walker_.lineLimit, 8 * found.lineLimit);
      known_.erase(found.symptom.signature());
    } else if (found.symptom.isError && std::ranges::any_of(walked.symptoms, &Symptom::isError)) {
      // The closer look has found what led to it, such as a value that was not finite.
      takeErrors(found, walked);
    } else {
      write(found);
    }
  };
  replay(found, found.route, then, true);
}

Attempt Findings::attemptFor(const Case& found, bool mayFail) {
  return remembering([this, found, mayFail](const Route& route, const auto& then) {
    replay(found, route, [=](const Walked& walked) {
      const Symptom* symptom = walked.find(found.symptom.signature());
      const bool isSame = symptom != nullptr && (symptom->isError || !found.symptom.isError) &&
                          (mayFail || !walked.hasFailed);
      then(isSame ? std::optional(symptom->at ? routeOf(*symptom, route, walked) : route) : std::nullopt);
    });
  });
}

void Findings::cutDetours(const Case& found, const Walked& walked) {
  const Attempt attempt = attemptFor(found, walked.hasFailed);
  attemptAll(attempt, withoutDetours(found.route, walked), [this, found, attempt](const auto& results) {
    Case shorter = found;
    for (const std::optional<Route>& result : results) {
      if (result && result->waitedFrames() < shorter.route.waitedFrames()) shorter.route = *result;
    }
    if (shorter.route == found.route) return shrinkCase(found, attempt);
    verify(std::move(shorter));
  });
}

void Findings::verifyGrowth(Case found) {
  const std::string signature = found.symptom.signature();
  // A proof is slow, so something that has often stopped growing is tried less and less.
  if (const size_t tries = ++bounded_[signature]; !std::has_single_bit(tries)) {
    known_.erase(signature);
    return;
  }
  Case longer = found;
  longer.rounds = roundsToProve(found.route);
  replay(longer, found.route, [this, found, longer, signature](const Walked& walked) mutable {
    takeErrors(found, walked);
    known_.erase(signature);
    const Symptom* leak = newLeakIn(walked);
    if (leak == nullptr) return;
    known_.insert(leak->signature());
    for (const Symptom& each : walked.symptoms) leaking_.insert(each.subject);
    found.symptom = longer.symptom = *leak;
    update(longer, found.route, walked);
    shrink(found.route, attemptFor(found, true), [this, longer](const Route& shortest) {
      Case shorter = longer;
      shorter.rounds = roundsToProve(shortest);
      // The few rounds of an attempt cannot tell whether the shorter route has a bound.
      replay(shorter, shortest, [=, this](const Walked& again) mutable {
        write(update(shorter, shortest, again) ? shorter : longer);
      });
    });
  });
}

void Findings::shrinkCase(const Case& found, const Attempt& attempt) {
  const auto finish = [this, found](const Route& shortest, const std::string& remark) {
    replay(found, shortest, [=, this, last = found](const Walked& walked) mutable {
      last.remark = remark;
      update(last, shortest, walked);
      write(last);
    });
  };
  if (found.symptom.kind != "goal")
    return shrink(found.route, attempt, [finish](const Route& shortest) { finish(shortest, ""); });
  shrinkWithLeeway(found.route, attempt, [finish](const Route& shortest, Leeway leeway) {
    finish(
        shortest,
        shortest.steps.empty()
            ? (shortest.wait == 0 ? goalHoldsAtOnce : "The goal needs no input.")
            : fmt::format("With one input a frame or two early or late, it still passes in {} of {} cases.",
                          leeway.survived, leeway.tried));
  });
}

void Findings::write(const Case& found) {
  count_ += found.symptom.kind != "goal" ? 1 : 0;
  if (found.symptom.isError) scenesWithErrors_.insert(found.origin->scene);
  records_.push_back(findingOf(found, walker_));
}

}  // namespace testd::explore

#include "orchestrator/explore/search.h"

#include <fmt/core.h>

#include <algorithm>

#include "orchestrator/explore/route_edits.h"
#include "proto/base/text.h"
#include "proto/results/settings.h"

namespace testd::explore {
namespace {

/// A fresh world costs about as much as this many frames.
constexpr uint64_t framesOfAStart = 50;
constexpr uint32_t watchPeriod = 4;
constexpr uint32_t longestRewind = 90;
constexpr uint32_t screeningRounds = 8;
/// The length of a walk under --random-play.
constexpr uint32_t framesWithoutArchive = 1800;
/// A game that fails whatever is pressed has nothing more to show.
constexpr size_t mostFailuresInARow = 200;

}  // namespace

Search::Search(Shared shared, Origin origin, Goal goal)
    : shared_(shared),
      origins_{std::move(origin)},
      goal_(goal),
      random_(stableHash(testKey(origins_.front().file, origins_.front().name) + origins_.front().scene,
                         shared.walker.settings().seed)) {}

void Search::follow(const std::string& options, Route route) {
  // A test's own save could make a goal true with no play at all.
  auto origin = goal_ != Goal::none || !origins_.front().file.empty()
                    ? origins_.begin()
                    : std::ranges::find(origins_, options, &Origin::options);
  if (origin == origins_.end()) origin = origins_.insert(origins_.end(), {origins_.front().scene, options});
  testEnds_.emplace_back(&*origin, route);
  planned_.push_back({.origin = &*origin, .route = std::move(route), .watch = watchPeriod});
}

bool Search::isOver() const {
  return (goal_ == Goal::ends && hasReachedGoal_) || failuresInARow_ >= mostFailuresInARow;
}

void Search::addTo(SearchRecord& totals) const {
  totals.frames += frames_;
  totals.replayed += replayedFrames_;
  totals.walks += walks_;
  totals.states += home_.size() + away_.size();
}

void Search::walkOn() {
  if (!planned_.empty()) {
    play(std::move(planned_.front()));
    planned_.pop_front();
    return;
  }
  constexpr size_t seeds = 2'147'483'646;
  const bool hasArchive = !shared_.walker.settings().exploring.randomPlay;
  Walk walk{.origin = &origin(),
            .watch = watchPeriod,
            .random = framesWithoutArchive,
            .seed = static_cast<uint32_t>(1 + random_.below(seeds)),
            .style = static_cast<uint32_t>(1 + random_.below(seeds)),
            .census = random_.oneIn(4)};
  const EngineTraits engine = traitsOf(shared_.walker.settings());
  walk.census = walk.census && engine.countsCheaply;
  if (hasArchive)
    walk.random =
        engine.startFrames + static_cast<uint32_t>(60 + random_.below(size_t{60} << random_.below(4)));
  if (hasArchive && random_.oneIn(12) && playThroughAScene(walk)) return play(std::move(walk));
  if (!testEnds_.empty() && random_.oneIn(12)) {
    std::tie(walk.origin, walk.route) = testEnds_[random_.below(testEnds_.size())];
    walk.watch = 0;
  } else if (const auto* state = hasArchive && !random_.oneIn(32) ? chooseState() : nullptr) {
    walk.origin = state->path->origin;
    walk.route = routeTo(state->path->steps, state->at);
    // It may be too late to do better there, as in a jump that falls short.
    if (random_.oneIn(2)) rewind(walk.route, static_cast<uint32_t>(random_.below(longestRewind)));
    if (state->path->style != 0 && random_.oneIn(2)) walk.style = state->path->style;
    walk.watch = 0;
    // A deep state is costly to return to, so more is played from there.
    walk.random += std::min(state->at.frame / 4, framesWithoutArchive);
  }
  play(std::move(walk));
}

const StateArchive::State* Search::chooseState() {
  // Other scenes have much that is new, and would draw the search away before its own level is done.
  constexpr size_t patience = 100;
  const bool leaves = away_.size() > 0 && random_.oneIn(walksSinceNewsAtHome_ < patience ? 16 : 2);
  return (leaves ? away_ : home_).choose(random_);
}

void Search::letGo(Route& route, size_t first) const {
  for (Input& input : lettingGo(route, first))
    route.steps.push_back({std::exchange(route.wait, 0), shared_.walker.input(std::move(input))});
}

bool Search::playThroughAScene(Walk& walk) {
  if (entries_.empty()) return false;
  auto& [scene, entries] =
      *std::next(entries_.begin(), static_cast<ptrdiff_t>(random_.below(entries_.size())));
  const NameMap<Route>& exits = shared_.exits[scene];
  const StateArchive::State* entry = exits.empty() ? nullptr : entries.choose(random_);
  if (entry == nullptr) return false;
  const Route& exit = std::next(exits.begin(), static_cast<ptrdiff_t>(random_.below(exits.size())))->second;
  walk.origin = entry->path->origin;
  Route& route = walk.route = routeTo(entry->path->steps, entry->at);
  letGo(route, 0);
  const size_t joint = route.steps.size();
  const uint32_t pause =
      std::exchange(route.wait, exit.wait) + static_cast<uint32_t>(random_.below(watchPeriod));
  route.steps.insert(route.steps.end(), exit.steps.begin(), exit.steps.end());
  route.waitAt(joint) += pause;
  return true;
}

void Search::archive(const Walk& walk, const Walked& walked) {
  const size_t known = home_.size();
  const auto path =
      std::make_shared<const StateArchive::Path>(StateArchive::Path{walk.origin, walked.steps, walk.style});
  const Walked::State* before = nullptr;
  for (const Walked::State& state : walked.states) {
    const std::string& scene = walked.scenes[state.scene].path;
    StateArchive& states = scene == origin().scene ? home_ : away_;
    for (const uint64_t feature : state.features) states.add(feature, {path, state.at}, random_);
    // The first look after a replay may find another scene too, which it has been in for long.
    const bool hasJustCome = before != nullptr && before->scene != state.scene &&
                             state.at.frame - before->at.frame <= 4 * watchPeriod;
    before = &state;
    if (!hasJustCome) continue;
    for (const uint64_t feature : state.features) entries_[scene].add(feature, {path, state.at}, random_);
    if (scene == origin().scene || walk.origin != &origin()) continue;
    const Route route = routeTo(walked.steps, state.at);
    Route& exit = shared_.exits[origin().scene].try_emplace(scene, route).first->second;
    if (route.waitedFrames() < exit.waitedFrames()) exit = route;
  }
  walksSinceNewsAtHome_ = home_.size() > known ? 0 : walksSinceNewsAtHome_ + 1;
}

void Search::play(Walk walk) {
  walk.seeksGoal = seeksGoal() && !walk.route.loopFrom;
  walk.lineLimit = shared_.walker.lineLimit;
  const uint64_t expected = framesOfAStart + walk.route.waitedFrames() + walk.random;
  expectedFrames_ += expected;
  Walk copy = walk;
  shared_.walker.play(std::move(copy), [this, walk = std::move(walk), expected](const Walked& walked) {
    expectedFrames_ -= expected;
    take(walk, walked);
  });
}

void Search::take(const Walk& walk, const Walked& walked) {
  const uint64_t frames = std::max<uint64_t>(walked.end.frame, framesOfAStart);
  frames_ += frames;
  replayedFrames_ += walk.random > 0 ? std::min(walk.route.waitedFrames(), frames) : 0;
  ++walks_;
  hasGivenInput_ = hasGivenInput_ || !walked.steps.empty();
  if (isOver()) return;
  for (const Symptom& symptom : walked.symptoms) {
    if (symptom.isError) errors_.insert(symptom.signature());
  }
  if (hasReachedGoal_ && walked.find("goal ") != nullptr) return;
  hasReachedGoal_ = hasReachedGoal_ || walked.find("goal ") != nullptr;
  shared_.findings.take(walk, walked);
  if (walk.route.loopFrom) {
    loopFrames_ += frames;
    return;
  }
  const auto last = std::ranges::find_if(
      walked.symptoms, [](const Symptom& each) { return each.isError || each.kind == "refused"; });
  const bool wasStopped = last != walked.symptoms.end() && walk.lineLimit == shared_.walker.lineLimit;
  failuresInARow_ = wasStopped ? failuresInARow_ + 1 : 0;
  if (wasStopped) lastObstacle_ = last->message;
  hasPlayed_ = hasPlayed_ || last == walked.symptoms.end();
  if (!walked.hasFailed && !raised_) raised_ = walked.raised;
  if (!walked.hasFailed && raised_)
    std::erase_if(*raised_, [&](const auto& each) { return !walked.raised.contains(each.first); });

  archive(walk, walked);
  shared_.maps.add(walked, shared_.walker.mapped);
  if (walk.random == 0) return;
  waitForStrays(walk, walked);
  if (!walked.hasFailed) repeatForGrowth(walk, walked);
}

bool Search::isWorthATry(const std::string& signature) {
  constexpr size_t eagerTries = 8;
  return !shared_.findings.knows(signature) && random_.below(++suspicions_[signature]) < eagerTries;
}

void Search::waitForStrays(const Walk& walk, const Walked& walked) {
  for (const Symptom& symptom : walked.symptoms) {
    if (symptom.kind != "strays" || !symptom.at || !isWorthATry("lost-body " + symptom.subject)) continue;
    Route route = routeTo(walked.steps, *symptom.at);
    route.wait += lostBodyFrames + spareFrames;
    planned_.push_back({.origin = walk.origin, .route = std::move(route), .watch = watchPeriod});
  }
}

void Search::repeatForGrowth(const Walk& walk, const Walked& walked) {
  if (loopFrames_ > frames_ / 4 || std::ranges::none_of(walked.grown, [&](const std::string& name) {
        return isWorthATry("growth " + name);
      }))
    return;
  // The round is the random input, or everything since the start, which suits a game that comes back to it.
  Route route = routeTo(walked.steps, walked.end);
  const size_t first = random_.oneIn(3) ? 0 : walk.route.steps.size();
  route.loopFrom = first;
  route.wait = std::max(route.wait, 1U);
  // Each round has to press its keys anew.
  letGo(route, first);
  route.wait = std::max(route.wait, 1U);
  planned_.push_back({.origin = walk.origin, .route = std::move(route), .rounds = screeningRounds});
}

std::string Search::whyNoGoal() const {
  constexpr size_t mostNamed = 12;
  std::string text = fmt::format("the goal was not reached in {} frames", frames_);
  if (raised_ && raised_->contains(0)) return text + "\nit raised an error each time: " + raised_->at(0);
  if (failuresInARow_ >= mostFailuresInARow) text += "\nit could not get past this: " + lastObstacle_;
  std::vector<std::string> unreached = shared_.maps.unreachedIn(origin().scene);
  const size_t more = unreached.size() - std::min(unreached.size(), mostNamed);
  unreached.resize(unreached.size() - more);
  if (!unreached.empty())
    text +=
        "\nit never came near " + join(unreached, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
  return text;
}

std::vector<Record> Search::conclude() const {
  const RunSettings& settings = shared_.walker.settings();
  const auto [file, name] = goalIdOf(origin(), settings);
  TestRecord result{.file = file, .name = name, .verdict = {.status = Status::pass}, .scene = origin().scene};
  result.verdict.frames = static_cast<uint32_t>(std::min<uint64_t>(frames_, UINT32_MAX));
  const auto isABug = [&](const std::string& signature) { return shared_.findings.knows(signature); };
  std::vector<Record> records;
  if (seeksGoal()) {
    result.verdict.status = Status::fail;
    result.verdict.message = whyNoGoal();
    records.emplace_back(result);
  } else if (walks_ == 0) {
    records.emplace_back(
        WarningRecord{file, "", origin().scene + " was not played: the budget ran out first"});
  } else if (goal_ == Goal::none && std::ranges::none_of(errors_, isABug) &&
             !shared_.findings.hasErrorFrom(origin().scene)) {
    if (origin().file.empty())
      result.name = hasGivenInput_ ? "shows no bug" : "shows no bug, but reads no input";
    if (!hasPlayed_) {
      if (origin().file.empty()) result.name = "can be played";
      result.verdict = Verdict::error(Cause::script, "the search could not get past this: " + lastObstacle_);
    }
    records.emplace_back(result);
  }
  for (const auto& [number, message] : raised_.value_or(std::map<size_t, std::string>())) {
    if (number == 0) continue;
    const bool isFlag = number <= settings.exploring.states.size();
    records.emplace_back(WarningRecord{
        file, "",
        fmt::format("{}: {} raised an error each time: {}", file,
                    isFlag ? "--state " + settings.exploring.states[number - 1] : "`state`", message)});
  }
  return records;
}

}  // namespace testd::explore

#include "orchestrator/explore/explorer.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/project/lua_lexer.h"

namespace testd::explore {
namespace {

constexpr size_t mostRecordings = 200;
/// A test that hangs is for `run` to report, and is not waited for.
constexpr uint64_t linesOfATestsFrame = 1'000'000;
constexpr double noticeEverySeconds = 0.2;

/// How many leases may be under way. More would suit more players, but a walk cannot build on those that are
/// still under way. So it starts small, and grows as new states become rare. It must not depend on the
/// players.
size_t windowAfter(uint64_t handled) {
  return static_cast<size_t>(std::clamp<uint64_t>(handled / 32, 8, 256));
}

std::string luaList(const std::vector<std::string>& texts) {
  std::string list = "{";
  for (const std::string& text : texts) list += luaQuoted(text) + ",";
  return list + "}";
}

Lease declaring(std::string source) {
  return {.kind = Lease::Kind::declare, .file = walkFile, .source = std::move(source)};
}

/// Returns the message of a lease of ours that did not load, without the name of its file.
std::string problemOf(const Verdict& verdict) {
  return verdict.message.substr(verdict.message.starts_with(walkFile) ? verdict.message.find(": ") + 2 : 0);
}

}  // namespace

Explorer::Explorer(const RunSettings& settings, const std::vector<std::string>& files) : settings_(settings) {
  const Exploring& wanted = settings.exploring;
  if (!wanted.goal.empty()) checkExpression("--goal", wanted.goal);
  for (const std::string& state : wanted.states) checkExpression("--state", state);
  std::vector<std::string> explorations;
  for (const std::string& file : files) {
    if (isExploreFile(file) && wanted.goal.empty()) explorations.push_back(file);
    if (file.ends_with(".oscene")) sceneFiles_.push_back(file);
  }
  survey(explorations, wanted.scenes);
  for (const std::string& file : files) {
    if (file.ends_with(".test.lua") && !wanted.randomPlay) recordTestsOf(file);
  }
}

void Explorer::checkExpression(const std::string& flag, const std::string& expression) {
  if (LuaLexer(expression).next().is("function") && !refusal_)
    refusal_ =
        InputError(flag + " takes an expression, and not a function", "give only what the function returns")
            .what();
  trials_.request(
      declaring("local _ = function() return (" + expression + "\n) end"),
      [=, this](const TrialResult& result) {
        if (!result.verdict.isFailure() || refusal_) return;
        refusal_ = InputError(fmt::format("{} {} is not a Lua expression: {}", flag, shellQuote(expression),
                                          problemOf(result.verdict)),
                              "write one value, such as 'shared.run.won' or 'game.getState() == \"won\"'")
                       .what();
      });
}

void Explorer::survey(const std::vector<std::string>& files, const std::vector<std::string>& scenes) {
  trials_.request(declaring(fmt::format("survey({}, {}, {})", luaList(files), luaList(scenes),
                                        settings_.exploring.goal.empty())),
                  [this](const TrialResult& result) { takeSurvey(result); });
}

bool Explorer::searches(const std::string& scene) const {
  return std::ranges::any_of(searches_, [&](const auto& search) { return search->origin().scene == scene; });
}

void Explorer::addSearch(Origin origin, Search::Goal goal) {
  searches_.push_back(
      std::make_unique<Search>(Shared{walker_, findings_, maps_, exits_}, std::move(origin), goal));
}

void Explorer::takeSurvey(const TrialResult& result) {
  const Exploring& wanted = settings_.exploring;
  if (result.verdict.isFailure() && !refusal_) refusal_ = problemOf(result.verdict);
  if (refusal_) return;
  for (const auto& [kind, values] : result.notes) {
    if (kind == "exploration" && values.size() == 5 &&
        (wanted.scenes.empty() || std::ranges::count(wanted.scenes, normalPath(values[2])) > 0))
      addSearch({normalPath(values[2]), values[3], values[0], values[1]},
                values[4] == "true" ? Search::Goal::goesOn : Search::Goal::none);
    if (kind == "start" && values.size() == 2 && !searches(normalPath(values[0])))
      addSearch({normalPath(values[0]), values[1]},
                wanted.goal.empty() ? Search::Goal::none : Search::Goal::ends);
  }
  if (!searches_.empty()) return;
  if (sceneFiles_.empty() || (!wanted.goal.empty() && sceneFiles_.size() > 1)) {
    refusal_ = InputError("the project names no main scene, so there is nowhere to start",
                          sceneFiles_.empty() ? "explore plays scenes (*.oscene), and it has none"
                                              : "choose one with --scene")
                   .what();
    return;
  }
  survey({}, std::exchange(sceneFiles_, {}));
}

void Explorer::recordTestsOf(const std::string& file) {
  trials_.request({.kind = Lease::Kind::declare, .file = file}, [this, file](const TrialResult& result) {
    const Exploring& wanted = settings_.exploring;
    for (const Declaration& test : result.tests) {
      const bool mayAddScene =
          wanted.scenes.empty() && wanted.goal.empty() && !test.scene.starts_with("tests/");
      if (!test.plays() || test.skipped || !test.needs.empty() ||
          !(mayAddScene || searches(normalPath(test.scene))))
        continue;
      if (++recordings_ > mostRecordings) return;
      Lease lease{.kind = Lease::Kind::play,
                  .file = file,
                  .test = test.name,
                  .namesDigest = namesDigest(result.tests)};
      lease.lineLimit = linesOfATestsFrame;
      trials_.request(std::move(lease),
                      [this](TrialResult recording) { takeRecording(std::move(recording)); });
    }
  });
}

void Explorer::takeRecording(TrialResult result) {
  const auto start = std::ranges::find(result.notes, "start", &Note::kind);
  if (result.verdict.status != Status::pass || result.verdict.xfail || start == result.notes.end() ||
      start->values.size() != 2)
    return;
  const Origin origin{normalPath(start->values[0]), start->values[1]};
  const Walked walked = walker_.read({&origin}, std::move(result));
  if (!searches(origin.scene)) addSearch(origin, Search::Goal::none);
  for (const auto& search : searches_) {
    if (search->origin().scene == origin.scene)
      search->follow(origin.options, routeTo(walked.steps, walked.end));
  }
}

void Explorer::deliver(Trials::Id id, TrialResult result) {
  trials_.deliver(id, std::move(result));
  while (!refusal_ && trials_.handleNext()) advance();
}

void Explorer::advance() {
  if (!refusal_) refusal_ = findings_.mistake();
  if (refusal_ || (phase_ == Phase::surveying && trials_.pending() > 0)) return;
  phase_ = Phase::searching;
  const bool isSpent = budget_ > 0 && totals().frames >= budget_;
  while (!isSpent && trials_.pending() < windowAfter(trials_.handled())) {
    Search* next = nullptr;
    for (const auto& search : searches_) {
      if (!search->isOver() && (next == nullptr || search->effort() < next->effort())) next = search.get();
    }
    if (next == nullptr) break;
    next->walkOn();
  }
  if (trials_.pending() == 0) conclude();
}

SearchRecord Explorer::totals() const {
  SearchRecord all{.budget = budget_};
  for (const auto& search : searches_) search->addTo(all);
  return all;
}

void Explorer::conclude() {
  phase_ = Phase::over;
  records_ = takeRecords();
  for (const auto& search : searches_) {
    for (Record& record : search->conclude()) records_.push_back(std::move(record));
  }
  for (MapRecord& map : maps_.records()) records_.emplace_back(std::move(map));
  records_.emplace_back(totals());
}

std::optional<std::string> Explorer::elapsed(double seconds) {
  if (phase_ != Phase::searching) return std::nullopt;
  const SearchRecord all = totals();
  // The walks that have been requested are those of a search whose budget is just out of reach.
  if (budget_ == 0 &&
      seconds - startedAt_.emplace(startedAt_.value_or(seconds)) >= settings_.exploring.searchSeconds)
    budget_ = all.frames + 1;
  if (seconds - noticedAt_ < noticeEverySeconds) return std::nullopt;
  noticedAt_ = seconds;
  return fmt::format("{}{}, {}, {}", progressMark, counted(all.frames, "frame"), counted(all.states, "state"),
                     counted(findings_.count(), "finding"));
}

std::vector<Record> Explorer::takeRecords() {
  for (FindingRecord& finding : findings_.takeRecords()) records_.emplace_back(std::move(finding));
  return std::exchange(records_, {});
}

}  // namespace testd::explore

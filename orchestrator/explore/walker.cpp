#include "orchestrator/explore/walker.h"

#include <fmt/core.h>

#include <algorithm>

#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/results/check_rules.h"
#include "proto/results/features.h"

namespace testd::explore {
namespace {

std::string fileIn(const std::string& place) { return place.substr(0, place.rfind(':')); }

std::string withoutPlace(const std::string& message) {
  return message.substr(placeIn(message).empty() ? 0 : placeIn(message).size() + 2);
}

/// A loop stops at any of its lines, in any function that it calls. So a hang goes by the outermost script.
std::string hungScript(const Verdict& verdict) {
  std::string script = fileIn(placeIn(verdict.message));
  for (const std::string_view call : split(verdict.stack, '\n')) {
    if (isGameScript(fileIn(std::string(call)))) script = fileIn(std::string(call));
  }
  return script;
}

/// Returns nothing for a walk that passed, or whose own input was at fault, as a click on a widget that is
/// gone.
std::optional<Symptom> symptomOf(const Verdict& verdict, const Origin& origin, bool isBroken) {
  if (!verdict.isFailure()) return std::nullopt;
  const std::string message = verdict.message.substr(0, verdict.message.find('\n'));
  const std::string place = placeIn(message);
  const bool isOurs = message.starts_with(walkFile);
  if (verdict.cause == Cause::timeout || verdict.cause == Cause::memory)
    return Symptom{"hang", hungScript(verdict), (isOurs ? "" : place + ": ") + "a frame does not end"};
  if (verdict.needsFreshState() || verdict.cause == Cause::incomplete)
    return Symptom{"crash", origin.scene, message};
  if (verdict.cause == Cause::load) return Symptom{"script-error", origin.scene, withoutPlace(message)};
  if (isBroken)
    return Symptom{"invariant", testKey(origin.file, origin.name), isOurs ? withoutPlace(message) : message};
  if (isOurs) return std::nullopt;
  if (message.find("is not available in the headless player") != std::string::npos)
    return Symptom{.kind = "refused", .subject = place, .message = message, .isError = false};
  return Symptom{"script-error",
                 place.empty() ? withoutNumbers(message.substr(0, message.find("0x"))) : place, message};
}

/// A note's values, which come from a player and so may be missing or wrong.
struct Values {
  std::vector<std::string>& all;

  [[nodiscard]] std::string take(size_t index) const {
    return index < all.size() ? std::move(all[index]) : "";
  }
  [[nodiscard]] uint32_t number(size_t index) const {
    return static_cast<uint32_t>(std::clamp(parseNumber(take(index)).value_or(0), 0.0, 1e9));
  }
};

}  // namespace

std::string placeIn(std::string_view message) {
  const size_t end = message.find(": ");
  const size_t colon = message.substr(0, end).rfind(':');
  if (end == std::string_view::npos || colon == std::string_view::npos) return "";
  return parseInteger(message.substr(colon + 1, end - colon - 1)) ? std::string(message.substr(0, end)) : "";
}

const Symptom* Walked::find(const std::string& signature) const {
  const auto found = std::ranges::find(symptoms, signature, &Symptom::signature);
  return found != symptoms.end() ? &*found : nullptr;
}

std::string Walker::optionsOf(const Origin& origin) const {
  constexpr uint64_t seeds = 1'000'000'001;
  return fmt::format("{}, seed = {}", origin.options, settings_.seed % seeds);
}

std::string Walker::sourceOf(const Walk& walk) const {
  const Origin& origin = *walk.origin;
  std::string source =
      fmt::format("test('walk', {{{}, frames = 1000000, timeout = {}}}, function(t) walk(t, {{steps = {{",
                  optionsOf(origin), walk.lineLimit == 0 ? hangSeconds : settings_.timeoutSeconds);
  for (const auto& [wait, input] : walk.route.steps)
    source += fmt::format(R"({{{},"{}",{}}},)", wait, input->verb, input->arguments);
  source += fmt::format("}}, wait = {}, mapped = {{", walk.route.wait);
  for (const std::string& scene : mapped) source += fmt::format("[{}] = true,", luaQuoted(scene));
  source += "}, ignored = {";
  for (const char* kind : {"not-finite", "lost-body"})
    source += fmt::format("['{}'] = {},", kind, isIgnored(settings_.ignore, kind, origin.scene));
  source += "}, states = {";
  for (const std::string& state : settings_.exploring.states) source += luaFunction(state) + ",";
  source += "}";
  if (walk.watch > 0) source += fmt::format(", watch = {}", walk.watch);
  if (walk.random > 0)
    source += fmt::format(", random = {}, seed = {}, style = {}, census = {}", walk.random, walk.seed,
                          walk.style, walk.census);
  if (walk.route.loopFrom)
    source += fmt::format(", loopFrom = {}, rounds = {}", *walk.route.loopFrom + 1, walk.rounds);
  if (!origin.file.empty())
    source += fmt::format(", exploration = {{{}, {}}}", luaQuoted(origin.file), luaQuoted(origin.name));
  if (walk.seeksGoal)
    source += ", goal = " + (origin.file.empty() ? luaFunction(settings_.exploring.goal) : "true");
  return source + "}) end)";
}

void Walker::play(Walk walk, std::function<void(const Walked&)> then) {
  Lease lease{.kind = Lease::Kind::play, .file = walkFile, .test = "walk", .source = sourceOf(walk)};
  lease.lineLimit = walk.lineLimit;
  trials_.request(std::move(lease), [this, walk = std::move(walk), then = std::move(then)](
                                        TrialResult result) { then(read(walk, std::move(result))); });
}

Walked Walker::read(const Walk& walk, TrialResult result) {
  const std::vector<Step>& given = walk.route.steps;
  Walked walked;
  // A test's body starts in frame 1.
  uint32_t lastStepFrame = 1;
  for (Note& note : result.notes) {
    const Values values{note.values};
    const auto moment = [&] { return Moment{walked.steps.size(), values.number(1), values.number(0)}; };
    if (note.kind == "state" && !walked.scenes.empty()) {
      walked.states.push_back(
          {moment(), unpackWords(values.take(2)), unpackWords(values.take(3)), walked.scenes.size() - 1});
    } else if (note.kind == "replayed" && !given.empty()) {
      lastStepFrame = values.number(0);
      walked.steps.push_back(
          {values.number(1), given[std::clamp<size_t>(values.number(2), 1, given.size()) - 1].input});
    } else if (note.kind == "step") {
      lastStepFrame = values.number(0);
      walked.steps.push_back({values.number(1), input({values.take(2), values.take(3)})});
    } else if (note.kind == "scene") {
      walked.scenes.push_back({values.take(0), values.take(1)});
    } else if (note.kind == "symptom") {
      walked.symptoms.push_back({values.take(2), values.take(3), values.take(4), values.take(5),
                                 values.take(6) == "true", moment()});
    } else if (note.kind == "goal") {
      walked.symptoms.push_back({.kind = "goal", .isError = false, .at = moment()});
      walked.hasGoalRaised = values.take(2) == "true";
    } else if (note.kind == "grown") {
      walked.grown.push_back(values.take(0));
    } else if (note.kind == "raised") {
      walked.raised[values.number(0)] = withoutPlace(values.take(1));
    }
  }
  std::ranges::sort(walked.grown);

  const Verdict& verdict = result.verdict;
  walked.end = {walked.steps.size(), verdict.frames - std::min(verdict.frames, lastStepFrame),
                verdict.frames};
  walked.hasFailed = verdict.isFailure();
  if (auto symptom =
          symptomOf(verdict, *walk.origin, std::ranges::count(result.notes, "broken", &Note::kind) > 0)) {
    symptom->at = walked.end;
    walked.symptoms.push_back(std::move(*symptom));
  }
  for (const std::string& warning : verdict.warnings) {
    if (warning.starts_with(walkFile)) continue;
    const std::string place = placeIn(warning);
    walked.symptoms.push_back({.kind = "warning",
                               .subject = place.empty() ? withoutNumbers(warning) : place,
                               .message = warning,
                               .isError = false});
  }
  for (Symptom& symptom : walked.symptoms) {
    // Scripts shut down whenever a walk ends.
    if (symptom.kind == "growth" || symptom.message.find("(in shutdown of ") != std::string::npos)
      symptom.at.reset();
  }
  return walked;
}

}  // namespace testd::explore

#include "orchestrator/explore/test_writer.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "proto/base/text.h"
#include "proto/results/settings.h"

namespace testd::explore {
namespace {

constexpr uint32_t usualBudget = 600;
constexpr uint32_t budgetMargin = 10;
constexpr std::string_view indent = "    ";

/// The words for each kind of finding, with {} for its subject: the name of its result, and that of its test.
std::pair<const char*, const char*> namesOfKind(const std::string& kind) {
  if (kind == "hang") return {"hang in {}", "{} does not hang"};
  if (kind == "crash") return {"crash in {}", "{} does not crash the player"};
  if (kind == "invariant") return {"broken invariant {}", "{} holds"};
  if (kind == "not-finite") return {"{} is not finite", "{} stays finite"};
  if (kind == "lost-body") return {"{} is lost", "{} does not stay outside the level"};
  if (kind == "growth") return {"the {} grow without bound", "the {} do not keep growing"};
  if (kind == "warning") return {"warning at {}", "{} gives no warning"};
  if (kind == "refused") return {"refused call at {}", "{} can be played"};
  return {"script error at {}", "{} raises no error"};
}

std::string slugOf(const std::string& name) {
  constexpr size_t longest = 60;
  std::string slug;
  for (const char c : lowercase(absl::StrReplaceAll(name, {{"scripts/", ""},
                                                           {"scenes/", ""},
                                                           {"tests/", ""},
                                                           {".component", ""},
                                                           {".explore", ""},
                                                           {".lua", ""},
                                                           {".oscene", ""}}))) {
    const bool isPlain = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
    if (isPlain || !(slug.empty() || slug.ends_with('_'))) slug += isPlain ? c : '_';
  }
  slug.resize(std::min(slug.size(), longest));
  if (slug.ends_with('_')) slug.pop_back();
  return slug.empty() ? "found" : slug;
}

/// The statements of a test's body.
class Body {
 public:
  void add(const std::string& statement) {
    for (const std::string_view line : split(statement, '\n')) text_.append(margin_).append(line) += '\n';
  }
  /// Adds a statement whose later lines are part of a string or an expression of the user's.
  void addAsItIs(const std::string& statement) { text_ += margin_ + statement + '\n'; }
  void wait(uint32_t frames) {
    if (frames > 0) add(fmt::format("t.waitFrames({})", frames));
  }

  void addSteps(const std::vector<Step>& steps, size_t first, size_t end) {
    for (size_t i = first; i < end; ++i) {
      const Input& input = *steps[i].input;
      wait(steps[i].wait);
      const bool isTap = input.verb == "press" && i + 1 < end && steps[i + 1].wait > 0 &&
                         *steps[i + 1].input == Input{"release", input.arguments};
      const uint32_t held = isTap ? steps[++i].wait : 0;
      addAsItIs(fmt::format("t.{}({}{})", isTap ? "tap" : input.verb, input.arguments,
                            held > 1 ? fmt::format(", {}", held) : ""));
    }
  }

  void addLoop(const Route& route, size_t first, uint32_t rounds) {
    add("t.noGrowth(function()");
    margin_ += indent;
    addSteps(route.steps, first, route.steps.size());
    wait(route.wait);
    margin_ = indent;
    add(fmt::format("end, {})", rounds));
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::string margin_{indent};
};

std::string goalOf(const Case& found, const RunSettings& settings) {
  std::string goal = found.origin->file.empty() ? luaFunction(settings.exploring.goal, std::string(indent))
                                                : "exploration.goal";
  if (!found.hasGoalRaised) return goal;
  return fmt::format(
      "function()\n{0}{0}local returned, isReached = pcall({1})\n{0}{0}return returned and isReached\n{0}end",
      indent, goal);
}

/// Returns the body, and the most frames that it plays.
std::pair<std::string, uint64_t> bodyOf(const Case& found, const RunSettings& settings) {
  const Origin* origin = found.origin;
  const Route& route = found.route;
  const Symptom& symptom = found.symptom;
  const uint32_t frames = found.frames;
  Body body;
  if (symptom.kind == "invariant" || (symptom.kind == "goal" && !origin->file.empty()))
    body.add(fmt::format("local exploration = t.exploration({}, {})", luaQuoted(origin->file),
                         luaQuoted(origin->name)));
  if (symptom.kind == "invariant") body.add("t.always(exploration.always)");
  body.addSteps(route.steps, 0, route.loopFrom.value_or(route.steps.size()));
  if (route.loopFrom) {
    // A gesture or a click takes some frames of its own.
    constexpr uint64_t framesOfAStep = 16;
    const uint64_t round =
        route.waitedFrames(*route.loopFrom) + framesOfAStep * (route.steps.size() - *route.loopFrom);
    body.addLoop(route, *route.loopFrom, found.rounds);
    return {body.text(), frames + found.rounds * round};
  }
  if (symptom.kind == "goal") {
    body.addAsItIs(fmt::format("t.waitUntil({}, {})", goalOf(found, settings), route.wait + spareFrames));
    return {body.text(), frames};
  }
  if (symptom.kind == "lost-body") {
    // The body gets less time to come back than in the search, if that keeps the test within the usual
    // budget.
    constexpr uint32_t leastPatience = 300;
    const uint32_t outside = std::min(route.wait, lostBodyFrames - 2);
    const uint32_t before = frames - std::min(frames, outside);
    const bool fits = before + leastPatience + budgetMargin <= usualBudget;
    const uint32_t patience = fits ? usualBudget - budgetMargin - before : lostBodyFrames;
    body.wait(route.wait - outside);
    body.add(fmt::format("t.waitUntil({}, {}, {})", symptom.check, patience,
                         luaQuoted(symptom.subject + " is back in the level")));
    return {body.text(), before + patience};
  }
  // A value may be wrong for just one frame. An error needs the rest of its frame.
  body.wait(route.wait + (symptom.check.empty() ? 2 : 0));
  if (!symptom.check.empty()) body.add(symptom.check);
  return {body.text(), frames};
}

std::string expectedOf(const Symptom& symptom) {
  if (symptom.kind == "not-finite") return " is finite";
  if (symptom.kind == "lost-body") return " is back in the level";
  if (symptom.kind == "growth") return " keep growing";
  if (symptom.kind == "hang" || symptom.kind == "crash" || symptom.kind == "goal") return "";
  if (symptom.kind == "invariant" && symptom.message.starts_with("t.always"))
    return "t.always stopped holding";
  // The rest of a message may differ between processes, as an address does.
  const std::string place = placeIn(symptom.message);
  return place.empty() ? "" : validUtf8(place) + ": ";
}

std::string commentOf(const Case& found, const RunSettings& settings) {
  const std::string& kind = found.symptom.kind;
  std::string comment = "-- Written by orkige-testd explore. ";
  comment += kind == "goal"      ? found.remark
             : kind == "warning" ? "Under --strict it fails until this is mended:"
                                 : "It fails until this is mended:";
  if (kind != "goal") comment += "\n-- " + printable(clip(found.symptom.message, 400));
  RunSettings ofRun = settings;
  ofRun.exploring = {};
  ofRun.seed = 0;
  ofRun.needs.erase("engine");
  const std::string command = commandWithSettings("orkige-testd run", ofRun);
  if (command != "orkige-testd run")
    comment += "\n-- It was found with the settings of: " + printable(command);
  return comment + "\n\n";
}

}  // namespace

std::pair<std::string, std::string> goalIdOf(const Origin& origin, const RunSettings& settings) {
  if (!origin.file.empty()) return {origin.file, origin.name};
  return {origin.scene, "reaches " + printable(clip(settings.exploring.goal, 200))};
}

FindingRecord findingOf(const Case& found, const Walker& walker) {
  const Origin& origin = *found.origin;
  const Symptom& symptom = found.symptom;
  const std::string subject = printable(clip(symptom.subject, 200));
  const auto [resultName, testName] = namesOfKind(symptom.kind);
  FindingRecord finding{.file = origin.scene,
                        .name = fmt::format(fmt::runtime(resultName), subject),
                        .kind = symptom.kind,
                        .message = symptom.message,
                        .isError = symptom.isError,
                        .expected = expectedOf(symptom)};
  std::string title = fmt::format(fmt::runtime(testName), subject);
  std::string slug = slugOf(finding.name);
  if (finding.isGoal()) {
    std::tie(finding.file, finding.name) = goalIdOf(origin, walker.settings());
    title = origin.file.empty() ? origin.scene + " " + finding.name : origin.name;
    slug = slugOf(origin.file.empty() ? "goal of " + origin.scene : origin.name);
    finding.message = found.remark;
  }

  const auto [body, frames] = bodyOf(found, walker.settings());
  std::string options = walker.optionsOf(origin);
  // Orkige's own player ends a test at the usual budget, so a larger one is asked for only if it is needed.
  if (frames + budgetMargin > usualBudget)
    options += fmt::format(", frames = {}", (frames + 2 * uint64_t{spareFrames}) / 100 * 100 + 100);
  if (symptom.kind == "hang") options += fmt::format(", timeout = {}", hangSeconds);
  finding.path = "tests/" + slug + ".test.lua";
  finding.source = commentOf(found, walker.settings()) +
                   fmt::format("test({}, {{ {} }}, function(t)\n{}end)\n", luaQuoted(title), options, body);
  return finding;
}

}  // namespace testd::explore

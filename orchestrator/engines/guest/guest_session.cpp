#include "orchestrator/engines/guest/guest_session.h"

#include <fmt/core.h>

#include "player_agent/agent/group_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/stopwatch.h"

namespace testd::guest {
namespace {

using Phase = Judge::Phase;

int64_t asLuaInteger(uint64_t seed) { return static_cast<int64_t>(seed); }

}  // namespace

GuestSession::GuestSession(GuestEngine& engine, const RunSettings& settings, const Lease& lease)
    : engine_(engine),
      settings_(settings),
      file_(lease.file),
      source_(lease.source),
      recordsInput_(settings.explore && lease.kind == Lease::Kind::play && source_.empty()),
      fileSeed_(stableHash(file_, lease.seed.value_or(settings.seed))) {
  judge_.follow(rules_);
  judge_.begin(noOptions_);
}

Json GuestSession::declareCommand() const {
  Json command{{"file", file_}, {"seed", asLuaInteger(fileSeed_)}};
  if (!screen.empty()) command["screen"] = screen;
  if (settings_.smokeFrames > 0) command["smokeFrames"] = settings_.smokeFrames;
  if (settings_.updateSnapshots) command["updatesSnapshots"] = true;
  if (!source_.empty()) command["source"] = source_;
  if (recordsInput_) command["recordsInput"] = true;
  return command;
}

std::optional<Verdict> GuestSession::declare(bool withSources) {
  Json command = declareCommand();
  command["withSources"] = withSources;
  exchange({{"declare", command}});
  // If the file loads, whatever it printed becomes part of its first test's output.
  return judge_.review() != nullptr ? std::optional(finish()) : std::nullopt;
}

Json GuestSession::runCommand(TestSteps steps, const Test& test) {
  test_ = &test;
  steps_ = std::move(steps);
  Json described = Json::array();
  for (const TestStep& step : steps_) {
    described.push_back(suite_->describe(step));
    // A play-mode test gets its seed and its preset before its scene is loaded.
    if (plays()) continue;
    if (step.kind == TestStep::Kind::beginTest) described.back()["seed"] = asLuaInteger(test.seed(fileSeed_));
    if (step.kind == TestStep::Kind::enterGroup && !step.group->hooksOf(Hook::beforeAll).empty())
      described.back()["seed"] = asLuaInteger(stableHash(step.group->prefix + "beforeAll", fileSeed_));
  }
  return {{"test", suite_->numberOf(test)}, {"steps", std::move(described)}};
}

Verdict GuestSession::run(TestSteps steps, const Test& test, const TestOptions& options) {
  const Stopwatch clock;
  judge_.begin(options);
  exchange({{"run", runCommand(std::move(steps), test)}});
  Verdict verdict = finish();
  verdict.ms = clock.ms();
  return verdict;
}

Played GuestSession::play(std::shared_ptr<GuestSuite> known, const Test& test, const PlayOptions& options) {
  const Stopwatch clock;
  Json command;
  if (!suite_) {
    suite_ = std::move(known);
    command["declare"] = declareCommand();
    command["declare"]["only"] = suite_->numberOf(test);
  }
  // The scopes of a play-mode test end once its scene has shut down.
  TestSteps steps = stepsOf(test);
  for (Group* group = test.group; group != nullptr; group = group->parent) {
    for (const TestStep& step : stepsLeaving(*group)) steps.push_back(step);
  }
  std::erase_if(steps, [](const TestStep& step) { return step.kind == TestStep::Kind::endScope; });
  Json& play = command["play"] = runCommand(std::move(steps), test);
  play["seed"] = asLuaInteger(test.seed(fileSeed_));
  play["trace"] = options.traces;
  play["isRerun"] = options.traces && settings_.trace == Tracing::failed && !settings_.checkDeterminism;
  play["picture"] = options.picturesFailure;
  play["drawsAll"] = options.drawsAll;
  play["drawn"] = options.drawn;
  play["lastFrame"] = options.lastFrame;
  if (settings_.checkDeterminism) play["keyOrder"] = options.isSecondRun ? "descending" : "ascending";

  judge_.begin(*test.options);
  if (options.traces) trace_.emplace(file_, test.line);
  if (const std::string problem = engine_.chooseScene(test.options->scene); problem.empty()) {
    exchange(command);
  } else {
    judge_.error(Cause::load, {fmt::format("{}the scene '{}' could not be loaded: {}",
                                           placeOfLine(file_, test.line), test.options->scene, problem)});
    close();
  }
  endAfterAll();
  Played played = std::exchange(played_, {});
  played.verdict = finish();
  played.verdict.state = digest_;
  played.verdict.frames = frames_;
  played.verdict.ms = clock.ms();
  if (trace_) played.trace = trace_->finish(engine_, played.verdict);
  if (isSpent_) engine_.stop();
  return played;
}

std::vector<LeaseEvent> GuestSession::takeEvents(LeaseId lease) {
  std::vector<LeaseEvent> events;
  for (CoverageRecord& script : std::exchange(coverage_, {})) events.push_back({lease, std::move(script)});
  if (!notes_.empty()) events.push_back({lease, Noted{std::exchange(notes_, {})}});
  return events;
}

void GuestSession::close() {
  step_ = nullptr;
  engine_.chooseScene("");
  if (engine_.running() && !isSpent_) exchange(Json::object());
  if (isSpent_) engine_.stop();
}

double GuestSession::timeoutSeconds() const {
  // Loading a scene in a real engine can take longer than a test's own limit allows for a frame.
  const double own = test_ != nullptr ? test_->options->timeoutSeconds.value_or(0) : 0;
  return own > 0 && step_ != nullptr ? own : std::max(own, settings_.timeoutSeconds);
}

void GuestSession::exchange(const Json& command) {
  try {
    engine_.answer(command);
    Message message;
    while ((message = engine_.next(timeoutSeconds())).kind != "ready") handle(message);
    isSpent_ = message.flag("isSpent");
  } catch (const EngineLost& loss) {
    reportLoss(loss);
  }
}

void GuestSession::handle(const Message& message) {
  const std::string& kind = message.kind;
  frames_ = std::max(frames_, message.number("frame"));
  if (kind == "step") {
    enterStep(steps_.at(message.number("number") - 1));
  } else if (kind == "returned") {
    endCall(message.flag("isFalse"));
  } else if (kind == "played") {
    if (message.fields.contains("digest")) digest_ = stableHash(message.part("digest").dump(), frames_) | 1U;
    endAfterAll();
    step_ = nullptr;
  } else if (kind == "phase") {
    judge_.enter(message.text("name") == "body" ? Phase::body : Phase::tearDown);
  } else if (kind == "review") {
    answerReview();
  } else if (kind == "print") {
    judge_.print(message.text("text"));
    if (trace_) trace_->print(message.text("text"));
  } else if (kind == "frame" && trace_) {
    trace_->add(message);
  } else if (kind == "screenshot") {
    keepScreenshot(message);
  } else if (kind == "declared" && !suite_) {
    try {
      suite_ = std::make_shared<GuestSuite>(message);
    } catch (const ScriptError& error) {
      judge_.error(Cause::load, {placeOfLine(file_, 0) + error.what()});
    }
  } else if (kind == "declared") {
    if (judge_.review() == nullptr && !suite_->agreesWith(message, *test_))
      judge_.error(Cause::load, {declaredOtherTests(file_).message});
  } else {
    handleData(message);
  }
}

void GuestSession::handleData(const Message& message) {
  const std::string& kind = message.kind;
  if (kind == "note") {
    notes_.push_back({message.text("kind"), message.texts("values")});
  } else if (kind == "covered") {
    CoverageRecord& script = coverage_.emplace_back(CoverageRecord{message.text("file")});
    for (const Json& line : message.part("lines")) script.lines.push_back({line.at(0), line.at(1)});
  } else if (kind == "redraw") {
    for (const Json& frame : message.part("frames")) played_.undrawn.insert(frame.get<uint32_t>());
    played_.isVoid = message.flag("isNeeded");
  } else if (kind == "caught") {
    judge_.caught(message.text("text"), message.number("inFrame"));
    if (trace_) trace_->note("the game catches " + message.text("text"));
  } else if (kind == "printed") {
    engine_.answer({{"text", judge_.printed()}});
  } else if (kind == "snapshot") {
    judge_.keepSnapshot({message.text("path"), message.text("content")});
  } else if (!unsupported_) {
    handleProblem(message);
  }
}

void GuestSession::handleProblem(const Message& message) {
  const std::string& kind = message.kind;
  const std::string place = placeOfLine(file_, test_ != nullptr ? test_->line : 0);
  if (kind == "warn") {
    judge_.warn(clip(message.text("text"), limits::messageBytes));
  } else if (kind == "expect") {
    judge_.expectScriptError(message.text("text"), message.text("where"));
  } else if (kind == "unmentioned") {
    rules_.addUnmentioned(message);
  } else if (kind == "skip") {
    judge_.skipped(clip(message.text("reason"), limits::messageBytes), message.text("message"));
  } else if (kind == "unsupported") {
    skipAsUnsupported(message.text("reason"));
  } else if (kind == "hidden") {
    const Raised error = rules_.note(message);
    rules_.addHidden(error.message);
    judge_.refused(error.message);
  } else if (kind == "scriptError") {
    judge_.scriptError(rules_.note(message), message.text("context"));
  } else if (kind == "loggedError") {
    if (!rules_.repeatsAReport(message.text("line")))
      judge_.scriptError({message.text("message")}, message.text("context"));
  } else if (kind == "problem") {
    const std::string cause = message.text("cause");
    if (cause.empty()) return judge_.raised(rules_.note(message));
    judge_.error(cause == "budget" ? Cause::budget
                 : cause == "load" ? Cause::load
                                   : Cause::script,
                 rules_.note(message));
  } else if (kind == "sceneFailed") {
    if (judge_.decided()) return;
    judge_.error(Cause::load, {fmt::format("{}the scene '{}' could not be loaded: the engine refused it",
                                           place, test_->options->scene)});
  } else if (kind == "interrupted") {
    judge_.error(Cause::incomplete, {place + "the engine ended the test before it had finished"});
  }
}

void GuestSession::enterStep(const TestStep& step) {
  step_ = &step;
  if (plays() && step.phase == Phase::afterAll && leaving_ != step.group) {
    endAfterAll();
    leaving_ = step.group;
    played_.hooks.push_back({suite_->suite().afterAllName(*leaving_, *test_)});
  }
  judge_.enter(step.phase);
  // The suite of a play-mode test is kept for the next one, so it must not change.
  if (plays() || step.group == nullptr) return;
  if (step.kind == TestStep::Kind::enterGroup) step.group->entered = true;
  if (step.phase == Phase::beforeAll || step.phase >= Phase::afterAll)
    judge_.allowScriptErrors(step.group->allowScriptErrors);
}

void GuestSession::endCall(bool returnedFalse) {
  if (step_->phase == Phase::body && returnedFalse)
    judge_.warn(placeOfLine(file_, test_->line) + returnedFalseWarning);
  judge_.review();
}

void GuestSession::answerReview() {
  const bool mustStop = judge_.review() != nullptr;
  const bool isForGroup =
      step_ != nullptr && (step_->kind == TestStep::Kind::enterGroup || step_->phase == Phase::beforeAll);
  if (mustStop && isForGroup && !plays()) {
    step_->group->forced = judge_.standing();
    if (unsupported_) step_->group->forced->warnings = {*unsupported_};
  }
  // The judge holds an error from an `init` until the body has begun, so the guest has to ask again.
  engine_.answer({{"stop", mustStop},
                  {"again", step_ == nullptr || step_->phase < Phase::body},
                  {"decided", judge_.decided()},
                  {"failed", judge_.standing().isFailure()}});
}

void GuestSession::skipAsUnsupported(const std::string& reason) {
  judge_.review();
  unsupported_ = reason + ", so the test was skipped";
  if (judge_.decided()) return;
  judge_.enter(Phase::body);
  judge_.skipped(reason, reason);
  judge_.warn(*unsupported_);
}

void GuestSession::keepScreenshot(const Message& message) {
  const std::string name = message.text("name");
  auto png = engine_.takeFile(message.text("file"), limits::screenshotBytes);
  // Room is left for the picture of a failure.
  size_t bytes = name.empty() ? 0 : limits::screenshotBytes;
  for (const Screenshot& each : screenshots_) bytes += each.png.size();
  if (png && bytes + png->size() <= limits::screenshotBytesPerTest) {
    screenshots_.push_back({name, message.number("frame"), std::move(*png)});
  } else {
    judge_.warn(fmt::format("{}a screenshot was left out: {}",
                            placeOfLine(file_, test_ != nullptr ? test_->line : 0),
                            png ? "the test has taken too many"
                                : fmt::format("the engine wrote none, or one of over {} MiB",
                                              limits::screenshotBytes / limits::mib)));
  }
}

void GuestSession::reportLoss(const EngineLost& loss) {
  wasLostInDoubt_ = loss.isDoubtful;
  frames_ = std::max(frames_, loss.frame);
  const std::string what =
      loss.cause == Cause::timeout
          ? timeoutText(timeoutSeconds()) + ". The engine cannot stop a script, so it was ended"
          : "the engine " + loss.how;
  const std::string place = loss.stack.empty() ? placeOfLine(file_, test_ != nullptr ? test_->line : 0)
                                               : loss.stack.substr(0, loss.stack.find('\n')) + ": ";
  endAfterAll();
  judge_.enter(Phase::tearDown);
  judge_.error(loss.cause, {place + what, loss.stack});
}

void GuestSession::endAfterAll() {
  if (std::exchange(leaving_, nullptr) != nullptr) played_.hooks.back().verdict = judge_.takeAfterAll();
}

Verdict GuestSession::finish() {
  Verdict verdict = judge_.finish();
  if (!verdict.isFailure())
    std::erase_if(screenshots_, [](const Screenshot& each) { return each.name.empty(); });
  verdict.screenshots = std::exchange(screenshots_, {});
  unsupported_.reset();
  step_ = nullptr;
  rules_ = {};
  judge_.begin(noOptions_);
  return verdict;
}

}  // namespace testd::guest

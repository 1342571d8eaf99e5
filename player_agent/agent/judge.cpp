#include "player_agent/agent/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "player_agent/agent/suite.h"

namespace testd {
namespace {

constexpr size_t maxProblems = 5;
constexpr size_t maxUnreviewed = 1000;
constexpr size_t maxWarnings = 100;
constexpr size_t maxCaught = 6;

const char* inPhase(Judge::Phase phase) {
  constexpr std::array names{
      "", " (in beforeAll)", " (in beforeEach)", "", " (in afterEach)", " (in afterAll)", ""};
  return names.at(static_cast<size_t>(phase));
}

}  // namespace

void Judge::begin(const TestOptions& options) {
  options_ = &options;
  problems_.clear();
  expected_.clear();
  skip_.reset();
  lastRefusal_.clear();
  printed_.take();
  enter(Phase::setUp);
}

void Judge::enter(Phase phase) {
  phase_ = phase;
  problemsBeforePhase_ = problems_.size();
  allowsScriptErrors_ = options_->allowScriptErrors;
}

void Judge::warn(std::string message) {
  if (warnings_.size() + 1 == maxWarnings) message = "there are more warnings than are shown";
  if (warnings_.size() < maxWarnings && std::ranges::find(warnings_, message) == warnings_.end())
    warnings_.push_back(std::move(message));
}

void Judge::caught(std::string message, uint64_t frame) {
  const auto known = std::ranges::find(caught_, message, &Caught::message);
  if (known != caught_.end()) {
    ++known->times;
    return;
  }
  // The first errors and the last are the likeliest causes.
  if (caught_.size() == maxCaught) caught_.erase(caught_.begin() + maxCaught / 2);
  caught_.push_back({std::move(message), frame, 1});
}

std::string Judge::listCaught() const {
  std::string text = caught_.empty() ? "" : "errors that the game caught with pcall:\n";
  for (const Caught& each : caught_) {
    text += fmt::format("  {}{}{}\n", each.firstFrame > 0 ? fmt::format("frame {}: ", each.firstFrame) : "",
                        each.message, each.times > 1 ? fmt::format(" ({} times)", each.times) : "");
  }
  return text;
}

void Judge::keepSnapshot(SnapshotFile file) {
  size_t bytes = file.content.size();
  for (const SnapshotFile& each : snapshots_) bytes += each.path.size() + each.content.size();
  if (bytes <= limits::screenshotBytesPerTest) return snapshots_.push_back(std::move(file));
  add(Status::error, Cause::script,
      {fmt::format("{} was not written: one test may update {} MiB of snapshots; split the test", file.path,
                   limits::screenshotBytesPerTest / limits::mib)});
}

bool Judge::isKnownToFail() const { return options_->xfail || options_->quarantine; }

void Judge::refused(const std::string& message) {
  mayHaveHidden_ = true;
  lastRefusal_ = clip(message, limits::messageBytes);
}

void Judge::skipped(std::string reason, const std::string& message) {
  // It is too late to skip once the body has run, so the raise then counts as an ordinary error.
  if (phase_ > Phase::body) return;
  skip_ = std::move(reason);
  skipMessage_ = message;
}

Ruling Judge::rule(const Raised& error) {
  if (skip_ && error.message == skipMessage_) return {};
  if (auto ruling = rules_ != nullptr ? rules_->ruling(error) : std::nullopt) return std::move(*ruling);
  return {.isFailure = !lastRefusal_.empty() && error.message.find(lastRefusal_) != std::string::npos};
}

void Judge::add(Status status, Cause cause, Raised what, Ruling ruling, bool inSetUp) {
  if (skip_ && what.message == skipMessage_) return;
  if (problems_.size() >= problemsBeforePhase_ + maxProblems) return;
  // handMoved ends the body by throwing a problem that is already recorded. Do not record it twice.
  const auto isKnown = [&] {
    return std::any_of(problems_.begin() + static_cast<ptrdiff_t>(problemsBeforePhase_), problems_.end(),
                       [&](const Problem& known) { return known.what.message == what.message; });
  };
  if (isKnown()) return;
  if (rules_ != nullptr && (cause == Cause::script || cause == Cause::load)) {
    if (const auto hint = rules_->hint(what.message)) what.message += "\nhint: " + *hint;
    if (isKnown()) return;
  }
  problems_.push_back({status, cause, inSetUp ? Phase::setUp : phase_, std::move(what), std::move(ruling)});
}

void Judge::add(Raised what, Ruling ruling) {
  const bool isFailure = ruling.isFailure;
  add(isFailure ? Status::fail : Status::error, isFailure ? Cause::none : Cause::script, std::move(what),
      std::move(ruling));
}

void Judge::addHidden() {
  if (!std::exchange(mayHaveHidden_, false) || rules_ == nullptr) return;
  while (auto message = rules_->nextHidden()) {
    auto ruling = rules_->ruling({*message});
    if (!ruling) return;
    add({clip(std::move(*message), limits::messageBytes) + " (the game caught this error, and went on)"},
        std::move(*ruling));
  }
}

void Judge::raised(Raised error) {
  Ruling ruling = rule(error);
  weigh();
  add(std::move(error), std::move(ruling));
}

void Judge::error(Cause cause, Raised error) {
  Ruling ruling = cause == Cause::script || cause == Cause::load ? rule(error) : Ruling();
  weigh();
  add(Status::error, cause, std::move(error), std::move(ruling));
}

void Judge::scriptError(const Raised& error, std::string_view context) {
  if (skip_ && error.message == skipMessage_) return;
  Ruling ruling = rule(error);
  // A failed assertion in a task or a handler always fails the test, even with allowScriptErrors.
  if (ruling.isFailure) {
    weigh();
    add(error, std::move(ruling));
    return;
  }
  if (unreviewed_.size() >= maxUnreviewed) weigh();
  unreviewed_.push_back(
      {error, std::string(context), phase_ == Phase::setUp, allowsScriptErrors_, std::move(ruling)});
}

void Judge::expectScriptError(std::string text, std::string where) {
  expected_.push_back({std::move(text), std::move(where)});
}

void Judge::weigh() {
  addHidden();
  for (Unreviewed& each : std::exchange(unreviewed_, {})) {
    const std::string& message = each.error.message;
    bool excused = false;
    for (Expectation& expectation : expected_) {
      if (!each.ruling.mayBeExpected || message.find(expectation.text) == std::string::npos) continue;
      if (rules_ == nullptr || rules_->mentions(message, expectation.text)) excused = expectation.met = true;
    }
    if (!excused && each.allowed && each.ruling.mayBeAllowed) {
      excused = true;
      if (!each.ruling.doubtIfAllowed.empty()) warn(each.ruling.doubtIfAllowed);
    }
    const bool isOwn = each.allowed && !excused;
    each.error.message += fmt::format(" ({}{})", each.context,
                                      isOwn ? "; allowScriptErrors does not cover the test's own code" : "");
    if (excused) {
      print("script error: " + message + "\n");
    } else {
      add(Status::error, Cause::script, std::move(each.error), std::move(each.ruling), each.inSetUp);
    }
  }
}

const std::string* Judge::review() {
  addHidden();
  const bool beforeBody = phase_ == Phase::beforeAll || phase_ == Phase::beforeEach;
  if (!unreviewed_.empty() && !(beforeBody && unreviewed_.back().inSetUp)) weigh();
  if (problems_.size() > problemsBeforePhase_) return &problems_[problemsBeforePhase_].what.message;
  return skip_ && phase_ <= Phase::body ? &skipMessage_ : nullptr;
}

Verdict Judge::standing() const {
  if (problems_.empty()) return skip_ ? Verdict{.status = Status::skip, .message = *skip_} : Verdict{};
  const Problem& first = problems_.front();
  Verdict verdict{.status = first.status, .cause = first.cause, .stack = first.what.stack};
  for (const Problem& problem : problems_) {
    verdict.message += (&problem == &first ? "" : "\nthen: ") + problem.what.message + inPhase(problem.phase);
  }
  // In these hooks even a failed assertion is an error: the test has not run, or already has its result.
  if (first.phase == Phase::beforeAll || first.phase == Phase::afterAll) {
    verdict.status = Status::error;
    if (verdict.cause == Cause::none) verdict.cause = Cause::script;
  }
  // A timeout or a memory error overrides earlier problems, because the group has to restart after it.
  if (const Cause last = problems_.back().cause; last == Cause::timeout || last == Cause::memory) {
    verdict.status = Status::error;
    verdict.cause = last;
  }
  verdict.message = clip(std::move(verdict.message), limits::messageBytes);
  verdict.details = clip(first.what.details + listCaught(), limits::messageBytes);
  return verdict;
}

Verdict Judge::takeAfterAll() {
  review();
  std::vector<Problem> own = problems_;
  const auto inAfterAll = [](const Problem& problem) { return problem.phase == Phase::afterAll; };
  std::erase_if(own, inAfterAll);
  std::erase_if(problems_, std::not_fn(inAfterAll));
  Verdict verdict = problems_.empty() ? Verdict() : standing();
  problems_ = std::move(own);
  enter(Phase::tearDown);
  return verdict;
}

Verdict Judge::finish() {
  weigh();
  enter(Phase::body);
  for (const Expectation& expectation : expected_) {
    if (expectation.met || decided()) continue;
    add(Status::fail, Cause::none,
        {fmt::format("{}expected a script error containing \"{}\", but none was raised", expectation.where,
                     expectation.text)});
  }

  Verdict verdict = standing();
  const auto isExcusable = [](const Problem& problem) {
    return problem.phase == Phase::body && problem.ruling.xfailMayExcuse;
  };
  if (options_->xfail && verdict.status == Status::pass) {
    verdict = {.status = Status::fail,
               .message = options_->where + "expected to fail (" + *options_->xfail +
                          "), but it passed: remove its xfail"};
  } else if (options_->xfail && verdict.isFailure() && !verdict.needsFreshState() &&
             verdict.cause != Cause::incomplete && std::ranges::all_of(problems_, isExcusable)) {
    for (const Problem& problem : problems_) {
      if (!problem.ruling.doubt.empty()) warn(problem.ruling.doubt);
    }
    verdict = {.message = clip("failed as expected (" + *options_->xfail + "): " + verdict.message,
                               limits::messageBytes),
               .xfail = options_->xfail};
  }
  caught_.clear();
  verdict.output = output_.take();
  verdict.warnings = std::exchange(warnings_, {});
  if (verdict.isFailure()) snapshots_.clear();
  verdict.snapshots = std::exchange(snapshots_, {});
  return verdict;
}

}  // namespace testd

#include "player_agent/agent/session.h"

#include <fmt/core.h>
#include <lua.hpp>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "player_agent/agent/steps.h"
#include "player_agent/agent/vocabulary.h"
#include "player_agent/agent/watchdog.h"
#include "player_agent/lua/stack.h"
#include "proto/base/exceptions.h"

namespace testd {

Session::Session(OpenedRun& run, std::string file, Watchdog& watchdog)
    : run_(run),
      file_(std::move(file)),
      fileSeed_(stableHash(file_, run.settings.seed)),
      watchdog_(watchdog),
      sandbox_(std::bind_front(&Host::newState, &run.host), run.chunks, run.settings.memoryLimitBytes) {
  sandbox_.onPrint = [this](std::string_view text) {
    // Output has its own limit, and a trace keeps a second copy of it, so it is not charged to the test.
    const Unmetered unmetered;
    judge_.print(text);
    if (onPrint) onPrint(text);
  };
  sandbox_.onFinalizerError = [this](const Raised& error) {
    judge_.warn(error.message + " (in a __gc finalizer, whose errors Lua ignores)");
  };
  judge_.begin(noOptions_);
  stage_ = run.game->makeStage(sandbox_, *this);
  watchdog_.guard(&sandbox_);
}

Session::~Session() {
  sandbox_.onExplain = nullptr;
  if (playing_) {
    sandbox_.interrupt();
    try {
      stop();
    } catch (...) {
      spdlog::warn("the engine could not stop the scene of {}: {}", file_, currentExceptionText());
    }
  }
  watchdog_.guard(nullptr);
}

void Session::play(const std::string& scene) {
  playing_ = true;
  const MemoryMeter::Scope metered(&sandbox_.meter());
  stage_->play(scene);
  sandbox_.settle();
}

void Session::stop() {
  playing_ = false;
  stage_->stop();
}

std::optional<Raised> Session::runFile() {
  lua_State* lua = sandbox_.lua();
  stage_->pushTestEnvironment();
  if (auto raised = installVocabulary(*this)) return raised;
  verbs_ = Ref::pop(lua);
  judge_.follow(rules_);
  // Nobody reads the errors of the explorer's walks.
  if (source.empty()) sandbox_.onExplain = std::bind_front(&Rules::explainError, &rules_);
  sandbox_.seedRandom(fileSeed_);
  declaring_ = sandbox_.sortPairs = true;
  if (run_.settings.smokeFrames > 0) return declareSmokeTest(*this);
  if (run_.settings.explore) {
    if (auto raised = prepareToExplore(*this)) return raised;
  }
  const std::string* slice = redeclaration_ != nullptr ? redeclaration_->source() : nullptr;
  if (auto problem = sandbox_.load(file_, -1, source.empty() ? slice : &source))
    return Raised{std::move(*problem)};
  return sandbox_.call(0, 0);
}

std::optional<Verdict> Session::declare(Redeclaration* only) {
  const int top = lua_gettop(sandbox_.lua());
  redeclaration_ = only;
  std::optional<Raised> raised = runFile();
  redeclaration_ = nullptr;
  suite_.numberAfterAlls();
  declaring_ = sandbox_.sortPairs = false;
  lua_settop(sandbox_.lua(), top);
  if (!reportStop(run_.settings.timeoutSeconds, 0) && raised) judge_.error(Cause::load, std::move(*raised));
  // If the file loads, whatever it printed becomes part of its first test's output.
  if (judge_.review() == nullptr) return std::nullopt;
  return judge_.finish();
}

void Session::prepare(const Test& test) {
  sandbox_.seedRandom(test.seed(fileSeed_));
  apply(test.options->preset, test.line);
}

void Session::prepare(const Group& group) {
  sandbox_.seedRandom(stableHash(group.prefix + "beforeAll", fileSeed_));
  apply(group.preset, 0);
}

void Session::apply(Preset preset, uint32_t line) {
  preset.screen.insert(screen.begin(), screen.end());
  if (preset.empty()) return;
  try {
    if (preset.setsDevice() && !stage_->simulatesDevices())
      throw ScriptError("this player cannot simulate a window, a scale, a safe area, a language or a store");
    stage_->apply(preset);
  } catch (const std::exception& error) {
    judge_.error(Cause::load, {placeOf(line) + error.what()});
  }
}

std::string Session::placeOf(uint32_t line) const { return placeOfLine(file_, line); }

bool Session::reportStop(double timeoutSeconds, uint32_t line) {
  const Cause cause = sandbox_.stopped();
  if (cause == Cause::none) return false;
  Raised at = sandbox_.stoppedAt();
  if (at.message.empty()) at.message = placeOf(line);
  at.message += cause == Cause::timeout ? timeoutText(timeoutSeconds) : sandbox_.stopReason();
  judge_.enter(Judge::Phase::tearDown);
  judge_.error(cause, std::move(at));
  return true;
}

void Session::beginScope(ScopeKind kind) {
  scopes_.push_back({.number = ++scopesBegun_});
  stage_->beginScope(kind);
}

void Session::runClosingChecks(Scope& scope) {
  if (scope.closingChecks.empty()) return;
  judge_.review();
  for (const Ref& check : std::exchange(scope.closingChecks, {})) {
    if (judge_.decided()) return;
    check.push(sandbox_.lua());
    if (const auto raised = sandbox_.call(0, 0)) scriptError(*raised, "as the test ended");
  }
}

void Session::runClosingChecks() {
  for (Scope& scope : scopes_) runClosingChecks(scope);
}

void Session::endScope() {
  runClosingChecks(scopes_.back());
  // End the engine's scope first, so that scripts still see the test's stubs while they shut down.
  stage_->endScope();
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  for (auto each = scope.atEnd.rbegin(); each != scope.atEnd.rend(); ++each) {
    each->push(sandbox_.lua());
    if (const auto raised = sandbox_.call(0, 0)) scriptError(*raised, "as the test ended");
  }
}

void Session::endAllScopes() {
  while (!scopes_.empty()) endScope();
}

Session::Scope& Session::innermostScope() {
  if (scopes_.empty()) throw ScriptError("no test is running");
  return scopes_.back();
}

void Session::atScopeEnd(Ref function) { innermostScope().atEnd.push_back(std::move(function)); }

void Session::beforeScopeEnd(Ref check) { innermostScope().closingChecks.push_back(std::move(check)); }

void Session::checkEveryFrame(Ref function) { innermostScope().everyFrame.push_back(std::move(function)); }

void Session::checkInvariants(Checks which) {
  if (std::exchange(checking_, true)) return;
  for (Scope& scope : scopes_) {
    // Iterate by index, because a check may add another.
    for (size_t i = which == Checks::untried ? scope.settled : 0;
         i < scope.everyFrame.size() && !judge_.decided(); ++i) {
      scope.everyFrame[i].push(sandbox_.lua());
      lua_pushboolean(sandbox_.lua(), which != Checks::all ? 1 : 0);
      auto raised = sandbox_.call(1, 0);
      if (raised && sandbox_.stopped() == Cause::none) judge_.raised(std::move(*raised));
    }
    if (which != Checks::all) scope.settled = scope.everyFrame.size();
  }
  checking_ = false;
}

std::string Session::sourceOf(const std::string& file, int first, int last) const {
  if (!run_.sources.contains(file)) {
    const Unmetered unmetered;
    const FileRead read = run_.project.content->readText(file, limits::scriptBytes);
    const auto parts = split(read.bytes, '\n');
    run_.sources[file] = {parts.begin(), parts.end()};
  }
  const std::vector<std::string>& lines = run_.sources.at(file);
  std::string text;
  for (int line = std::max(first, 1); line <= std::min(last, static_cast<int>(lines.size())); ++line)
    text += lines[static_cast<size_t>(line - 1)] + '\n';
  return text;
}

void Session::scriptPhase(float dt) {
  ++frames_;
  sandbox_.isCounting = false;
  lineCounter().beginFrame();
  // The caller is the engine's own frame, which expects no exception.
  try {
    if (onScriptPhase) onScriptPhase(dt);
    if (measurers_ > 0) sandbox_.startCounting();
  } catch (...) {
    sandbox_.stopAfterException();
  }
}

void Session::scriptError(const Raised& error, std::string_view context) {
  if (sandbox_.stopped() == Cause::none) judge_.scriptError(error, context);
}

void Session::quit() {
  judge_.error(Cause::script, {currentLine(sandbox_.lua()).prefix() +
                               "the run ended before the test finished: ESCAPE quits the game"});
}

void Session::caught(std::string message) {
  const Unmetered unmetered;
  if (onEvent) onEvent("the game catches " + message);
  judge_.caught(std::move(message), playing_ ? framesEnded_ + 1 : 0);
}

void Session::measureFrames(bool wanted) {
  measurers_ += wanted ? 1 : -1;
  sandbox_.isCounting = false;
  sandbox_.cost = {};
}

void Session::aboutToTick() {
  if (onHandTick) onHandTick(false);
  if (measurers_ > 0) sandbox_.startCounting();
}

void Session::handMoved(bool ticked) {
  if (ticked) {
    ++frames_;
    sandbox_.isCounting = false;
    if (onHandTick) onHandTick(true);
    checkInvariants();
  }
  if (const std::string* problem = judge_.review()) throw PlacedError(*problem);
}

}  // namespace testd

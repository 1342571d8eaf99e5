#include "orchestrator/schedule/test_results.h"

#include <fmt/core.h>

#include "proto/results/trace.h"

namespace testd {

Tries TestResults::triesOf(const std::string& name) const {
  if (const auto found = tries_.find(name); found != tries_.end()) return found->second;
  const Tries* beforeRestart = pass_.events.triesEarlier(file_, pass_.variant, name);
  return beforeRestart != nullptr ? *beforeRestart : Tries{};
}

TestKind TestResults::kindOf(const std::string& name) const {
  if (knows(name)) return TestKind::test;
  // The declarations may have been lost with the player.
  return isDeclared || namesAHook(name) ? TestKind::hook : TestKind::test;
}

uint32_t TestResults::record(const std::string& name, TestKind kind, Verdict&& verdict,
                             const std::string& player, bool replaced) {
  const Tries earlier = triesOf(name);
  const bool flaky = verdict.status == Status::pass && earlier.failed > 0;
  const uint32_t attempt = earlier.lost + earlier.failed + 1;
  const Declaration* special = findIn(special_, name);
  pass_.events.add(TestRecord{file_, pass_.variant.nameOf(name), std::move(verdict), player, scene_, attempt,
                              replaced, flaky, 0, name.empty() ? TestKind::file : kind, pass_.variant,
                              special != nullptr ? special->quarantine : std::nullopt});
  return attempt;
}

void TestResults::add(const std::string& name, TryResult&& result, std::optional<TestKind> kind) {
  const bool isCulprit = result.verdict.needsFreshState();
  const bool wasCulprit = isCulprit && !culprits.insert(name).second;
  // A retry helps only if it can leave the culprit out. It cannot leave out the file or a play-mode unit's
  // one test, and a known culprit was already left out.
  if (name.empty() || wasCulprit || (isCulprit && !scene_.empty())) exhausted = true;

  const auto state = states_.find(name);
  if (state == states_.end()) {
    // A hook or the file itself can only fail.
    if (!result.verdict.isFailure()) return;
    kind = kind.value_or(kindOf(name));
    states_.emplace(name, State::recorded);
    if (pass_.undeclared.emplace(file_, name).second)
      record(name, *kind, std::move(result.verdict), result.player, false);
  } else if (state->second == State::awaited) {
    addAwaited(name, state->second, std::move(result));
  } else if (isCulprit && !wasCulprit) {
    const char* context = state->second == State::elsewhere ? "it ran only for the sake of its group: "
                                                            : "its result stands, but after it: ";
    warn(name, context + result.verdict.message);
  }
}

void TestResults::addAwaited(const std::string& name, State& state, TryResult&& result) {
  Verdict& verdict = result.verdict;
  const Tries tries = triesOf(name);
  if (verdict.status == Status::skip && tries.failed > 0) {
    verdict.status = Status::fail;
    verdict.message = "it failed, and on its retry it skipped itself: " + verdict.message;
  }
  const Declaration* special = findIn(special_, name);
  const uint32_t retries =
      special != nullptr && special->retries ? *special->retries : pass_.settings.retries;
  const bool retried = verdict.isFailure() && tries.failed < retries && verdict.cause != Cause::lost &&
                       verdict.cause != Cause::incomplete;
  const Tracing wanted = pass_.settings.trace;
  const bool traced =
      result.trace && (wanted == Tracing::all || (wanted == Tracing::failed && verdict.isFailure()));
  if (result.trace && verdict.isFailure() && !result.trace->details.empty())
    verdict.details = result.trace->details;

  state = retried ? State::toRetry : State::recorded;
  const uint32_t attempt = record(name, TestKind::test, std::move(verdict), result.player, retried);
  if (traced)
    pass_.events.add(TraceRecord{file_, pass_.variant.nameOf(name), attempt, std::move(result.trace)});
  if (retried) tries_[name] = {tries.lost, tries.failed + 1};
}

bool TestResults::addLoss(const std::string& name, const Death& death, const std::string& problem,
                          const std::string& player) {
  const Tries tries = triesOf(name);
  const bool isLast = tries.lost + 1 >= Unit::mostLosses;
  const std::string count = isLast ? fmt::format(", which makes {} players lost here", Unit::mostLosses) : "";
  Verdict verdict = Verdict::error(Cause::lost, problem + count + death.stderrNote());
  if (isLast) {
    add(name, {std::move(verdict), player});
    return false;
  }
  if (awaits(name)) record(name, kindOf(name), std::move(verdict), player, true);
  tries_[name] = {tries.lost + 1, tries.failed};
  return true;
}

void TestResults::skip(const std::string& name, std::string reason) {
  record(name, TestKind::test, {.status = Status::skip, .message = std::move(reason)}, "", false);
}

void TestResults::warn(const std::string& name, std::string message) const {
  pass_.events.add(WarningRecord{file_, pass_.variant.nameOf(name), std::move(message)});
}

bool TestResults::prepareRetries() {
  bool any = false;
  for (const auto& [name, tries] : tries_) {
    const auto state = states_.find(name);
    if (state == states_.end() || state->second != State::toRetry) continue;
    state->second = State::awaited;
    culprits.erase(name);
    any = true;
  }
  if (!any) return false;
  exhausted = false;
  // No try can leave out the file itself, so a player that dies while loading it has to count again.
  culprits.erase("");
  return true;
}

bool TestResults::lacksResult(const std::string& name, bool evenElsewhere) const {
  const bool isOpen = awaits(name) || states_.at(name) == State::toRetry ||
                      (evenElsewhere && states_.at(name) == State::elsewhere);
  return isOpen && !pass_.events.hasResult(file_, pass_.variant.nameOf(name));
}

}  // namespace testd

#include <fmt/core.h>

#include "orchestrator/schedule/unit_work.h"

namespace testd {

void PlayWork::beginTry() {
  results.expect(lease_.test, TestResults::State::awaited);
  lease_.secondRun = check_.state() == DeterminismCheck::State::needsSecondRun;
  UnitWork::beginTry();
}

void PlayWork::declare(Declared part) {
  for (const Declaration& test : part.tests) {
    if (test.name == lease_.test) results.expect(test, TestResults::State::awaited);
  }
}

const std::string& PlayWork::avoids() const {
  return check_.state() == DeterminismCheck::State::needsSecondRun ? check_.firstPlayer()
                                                                   : UnitWork::avoids();
}

void PlayWork::finish(Finished&& finished, const std::string& player) {
  if (finished.name != lease_.test) return UnitWork::finish(std::move(finished), player);
  // A second result comes from replaying the test for its trace, and does not change the first verdict.
  if (awaitingTrace_) return stopAwaitingTrace();
  awaitingTrace_ = std::make_unique<TryResult>(TryResult{std::move(finished.verdict), player});
  if (!finished.traceFollows) stopAwaitingTrace();
}

void PlayWork::trace(Traced traced) {
  if (awaitingTrace_) awaitingTrace_->trace = std::move(traced.trace);
  stopAwaitingTrace();
}

void PlayWork::stopAwaitingTrace() {
  const std::unique_ptr<TryResult> tried = std::move(awaitingTrace_);
  if (!tried) return;
  if (!pass_.settings.checkDeterminism || !results.awaits(lease_.test))
    return results.add(lease_.test, std::move(*tried));
  if (auto result = check_.add(std::move(*tried), lease_.secondRun))
    results.add(lease_.test, std::move(*result));
}

void PlayWork::lose(const Death& death, const std::string& player) {
  // A failure counts without its trace. Any other try counts as lost, because a hook may have failed
  // unreported.
  if (!awaitingTrace_ || pass_.settings.checkDeterminism || !awaitingTrace_->verdict.isFailure()) {
    awaitingTrace_.reset();
    blame(lease_.test, death, player);
    if (!results.awaits(lease_.test)) check_ = {};
    return;
  }
  stopAwaitingTrace();
  results.exhausted = true;
  results.warn(lease_.test, fmt::format("it has no trace: player {} {} meanwhile", player, death.how));
}

bool PlayWork::close(const std::string& player) {
  stopAwaitingTrace();
  if (check_.state() == DeterminismCheck::State::needsSecondRun && !lease_.secondRun) return true;
  requireResult(lease_.test, player);
  return results.prepareRetries();
}

}  // namespace testd

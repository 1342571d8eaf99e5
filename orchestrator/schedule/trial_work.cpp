#include "orchestrator/schedule/trial_work.h"

#include <algorithm>

namespace testd {

TrialWork::TrialWork(SuitePass& pass, Lease& lease, explore::Trials::Handler deliver)
    : UnitWork(pass, lease), deliver_(std::move(deliver)) {
  results.expect(lease.test, TestResults::State::elsewhere);
}

void TrialWork::beginTry() {
  result_ = {{.status = Status::pass}};
  hasVerdict_ = false;
  UnitWork::beginTry();
}

void TrialWork::declare(Declared part) { std::ranges::move(part.tests, std::back_inserter(result_.tests)); }

void TrialWork::note(Noted noted) { std::ranges::move(noted.notes, std::back_inserter(result_.notes)); }

void TrialWork::finish(Finished&& finished, const std::string& /*player*/) {
  if (!std::exchange(hasVerdict_, true)) result_.verdict = std::move(finished.verdict);
}

void TrialWork::lose(const Death& death, const std::string& player) {
  // A player's watchdog reports a hang before it ends the process.
  const bool hasGivenUp = hasVerdict_ && result_.verdict.needsFreshState();
  results.exhausted = hasGivenUp || death.crashed || ++losses_ >= Unit::mostLosses;
  if (!results.exhausted || hasGivenUp) return;
  hasVerdict_ = false;
  finish({"", Verdict::error(death.crashed ? Cause::crash : Cause::lost, "the player " + death.how)}, player);
}

bool TrialWork::close(const std::string& player) {
  if (lease_.kind == Lease::Kind::play)
    finish({"", Verdict::error(Cause::incomplete, "its player ended the work without a result")}, player);
  deliver_(std::move(result_));
  return false;
}

}  // namespace testd

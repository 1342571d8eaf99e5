#include "orchestrator/scheduler/unit.h"

#include <fmt/core.h>

#include <algorithm>

namespace testd {

Unit::Unit(Lease lease, PlayOrder order, StringMap needs)
    : lease_(std::move(lease)), order_(std::move(order)), needs_(std::move(needs)) {}

Lease Unit::nextLease(LeaseId id) {
  // A declaration that arrived only in part will come again, whole.
  if (!lease_.namesDigest) declared_.clear();
  if (plays()) states_.try_emplace(lease_.test, State::awaited);
  live_.clear();
  lease_.id = id;
  return lease_;
}

void Unit::declare(Declared part, Actions& out) {
  if (lease_.namesDigest) return;
  for (Declaration& test : part.tests) {
    const bool runsHere = test.selected && !test.plays() && lease_.kind == Lease::Kind::file;
    states_.try_emplace(test.name, runsHere ? State::awaited : State::elsewhere);
    declared_.push_back(std::move(test));
  }
  if (part.complete) completeDeclaration(out);
}

void Unit::completeDeclaration(Actions& out) {
  lease_.namesDigest = namesDigest(declared_);
  out.emplace_back(Announce{run(), lease_.file, declared_});
}

bool Unit::awaits(const std::string& name) const {
  const auto found = states_.find(name);
  return found == states_.end() || found->second == State::awaited;
}

TestRecord Unit::recordFor(std::string name, Verdict verdict, const std::string& player) const {
  const auto lost = losses_.find(name);
  const uint32_t attempts = lost == losses_.end() ? 1 : lost->second + 1;
  return {lease_.file, std::move(name), std::move(verdict), player, order_.scene, attempts};
}

void Unit::start(const Started& started, const std::string& player, Actions& out) {
  live_ = started.name;
  if (awaits(live_)) out.emplace_back(Report{run(), StartRecord{lease_.file, live_, player}});
}

void Unit::finish(Finished finished, const std::string& player, Actions& out) {
  live_.clear();
  std::vector<std::string>& without = lease_.without;
  const bool spoils = finished.verdict.spoilsGroup();
  const bool knownCulprit =
      spoils && std::find(without.begin(), without.end(), finished.name) != without.end();
  if (spoils && !knownCulprit) without.push_back(finished.name);
  // Without the file, or a play-mode unit's one test, or a way around the culprit, there is nothing to retry.
  if (finished.name.empty() || knownCulprit || (spoils && plays())) settled_ = true;

  auto state = states_.find(finished.name);
  if (state == states_.end()) {
    // A name that was never declared may be a hook or the file itself, but only failures are theirs to
    // report.
    if (!finished.verdict.isFailure()) return;
    state = states_.emplace(finished.name, State::awaited).first;
  }
  if (state->second == State::awaited) {
    state->second = State::recorded;
    out.emplace_back(Report{run(), recordFor(std::move(finished.name), std::move(finished.verdict), player)});
  } else if (spoils && !knownCulprit) {
    out.emplace_back(
        Report{run(), WarningRecord{lease_.file, finished.name,
                                    "its result stands, but after it: " + finished.verdict.message}});
  }
}

void Unit::warn(Warned warned, Actions& out) const {
  const std::string file = warned.name.empty() ? "" : lease_.file;
  out.emplace_back(Report{run(), WarningRecord{file, std::move(warned.name), std::move(warned.message)}});
}

void Unit::lose(const Lost& lost, std::optional<std::string> name, const std::string& player, Actions& out) {
  const bool seen = name.has_value();
  const std::string culprit = plays() ? lease_.test : std::move(name).value_or(live_);
  // The player's watchdog has reported this test itself, and then ended the process.
  if (settled_ || std::count(lease_.without.begin(), lease_.without.end(), culprit) > 0) return;

  std::string message = "the player " + lost.how;
  if (culprit.empty()) message += seen ? " while it loaded this file" : " while it held this file";
  const std::string lastWords = lost.lastWords.empty() ? "" : "\nthe end of its stderr:\n" + lost.lastWords;
  if (lost.crashed && seen) {
    finish({culprit, Verdict::error(Cause::crash, message + lastWords)}, player, out);
  } else if (losses_[culprit] + 1 >= mostLosses) {
    message += fmt::format(", which makes {} players lost here", mostLosses);
    finish({culprit, Verdict::error(Cause::lost, message + lastWords)}, player, out);
  } else {
    if (awaits(culprit)) {
      TestRecord attempt = recordFor(culprit, Verdict::error(Cause::lost, message + lastWords), player);
      attempt.replaced = true;
      out.emplace_back(Report{run(), std::move(attempt)});
    }
    ++losses_[culprit];
    out.emplace_back(
        Report{run(), WarningRecord{lease_.file, culprit,
                                    fmt::format("player {} {}; its work runs elsewhere", player, lost.how)}});
  }
}

std::vector<Unit> Unit::close(const std::string& player, Actions& out) {
  const auto requireResult = [&](const std::string& name) {
    if (!awaits(name)) return;
    finish(
        {name, Verdict::error(Cause::incomplete, "its player ended the work without a result for this test")},
        player, out);
  };
  if (plays()) requireResult(lease_.test);
  if (!lease_.namesDigest && !declared_.empty()) completeDeclaration(out);
  if (!lease_.namesDigest && lease_.kind != Lease::Kind::probe && !states_.contains("")) {
    finish({"", Verdict::error(Cause::incomplete, "its player ended the work without declaring this file")},
           player, out);
  }

  std::vector<Unit> playTests;
  if (lease_.kind != Lease::Kind::file) return playTests;
  for (uint32_t index = 0; index < declared_.size(); ++index) {
    Declaration& test = declared_[index];
    requireResult(test.name);
    if (!test.selected || !test.plays()) continue;
    test.needs.insert(needs_.begin(), needs_.end());
    playTests.emplace_back(Lease{.run = run(),
                                 .kind = Lease::Kind::play,
                                 .file = lease_.file,
                                 .test = test.name,
                                 .namesDigest = lease_.namesDigest},
                           PlayOrder{test.priority, test.scene, order_.file, index}, std::move(test.needs));
  }
  return playTests;
}

size_t Unit::outstanding() const {
  if (plays()) return awaits(lease_.test) ? 1 : 0;
  if (lease_.kind != Lease::Kind::file) return 0;
  return static_cast<size_t>(std::count_if(declared_.begin(), declared_.end(), [&](const Declaration& test) {
    return test.selected && (test.plays() || awaits(test.name));
  }));
}

}  // namespace testd

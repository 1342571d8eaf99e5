#include "orchestrator/schedule/unit_work.h"

#include <fmt/core.h>

#include <algorithm>

namespace testd {
namespace {

/// Without this limit, an agent that never confirms a start could keep a unit from ever ending.
constexpr uint32_t maxLossesBeforeStart = 10;

}  // namespace

void UnitWork::beginTry() {
  running_.clear();
  traceAhead_.reset();
  anyStarted_ = false;
  lease_.without.assign(results.culprits.begin(), results.culprits.end());
}

const std::string& UnitWork::avoids() const {
  static const std::string nobody;
  return nobody;
}

void UnitWork::start(const Started& started, const std::string& player) {
  anyStarted_ = true;
  running_ = started.name;
  traceAhead_.reset();
  if (!running_.empty() && results.awaits(running_))
    pass_.events.add(StartRecord{lease_.file, pass_.variant.nameOf(running_), player});
}

void UnitWork::finish(Finished&& finished, const std::string& player) {
  running_.clear();
  results.add(finished.name, {std::move(finished.verdict), player, std::move(traceAhead_)});
}

void UnitWork::lose(const Death& death, const std::string& player) {
  blame(std::string(death.live ? death.live->name : running_), death, player);
}

void UnitWork::blame(const std::string& name, const Death& death, const std::string& player) {
  // The player's watchdog has already reported this test, and then ended the process.
  if (results.exhausted || results.culprits.contains(name)) return;

  std::string problem = "the player " + death.how;
  if (name.empty()) problem += death.live ? " while it loaded this file" : " while it held this file";
  if (death.crashed && death.live)
    return crashed({name, Verdict::error(Cause::crash, problem + death.stderrNote())}, player);

  const bool isInnocent =
      !death.live && lease_.confirmStarts && !anyStarted_ && ++lossesBeforeStart_ < maxLossesBeforeStart;
  if (isInnocent || results.addLoss(name, death, problem, player))
    results.warn(name, fmt::format("player {} {}; its work runs elsewhere", player, death.how));
}

void UnitWork::requireResult(const std::string& name, const std::string& player, const char* missing) {
  if (results.awaits(name))
    finish({name,
            Verdict::error(Cause::incomplete, fmt::format("its player ended the work without {}", missing))},
           player);
}

void GroupWork::declare(Declared part) {
  if (!tests_.empty()) return;
  for (Declaration& test : part.tests) {
    results.expect(test, test.selected ? TestResults::State::awaited : TestResults::State::elsewhere);
    if (test.selected) tests_.push_back(std::move(test));
  }
}

bool GroupWork::close(const std::string& player) {
  for (const Declaration& test : tests_) requireResult(test.name, player);
  return results.prepareRetries();
}

size_t GroupWork::outstanding() const {
  return static_cast<size_t>(
      std::ranges::count_if(tests_, [&](const Declaration& test) { return results.lacksResult(test.name); }));
}

}  // namespace testd

#include "orchestrator/run/driver.h"

#include <fmt/core.h>

#include <algorithm>

namespace testd {
namespace {

/// A run that has no suitable player shows a notice after this long.
constexpr double noticeSeconds = 1;

}  // namespace

void RunDriver::submit(const std::string& name, Job job, Sink sink, double secondsSpent) {
  job.open.run = ++lastRun_;
  runs_[job.open.run] = {name, std::move(sink), Seconds(job.open.settings.runSeconds), Seconds(secondsSpent),
                         job.open.settings.explore};
  handle(std::move(job));
}

RunId RunDriver::idOf(const std::string& name) const {
  const auto found = std::ranges::find_if(runs_, [&](const auto& run) { return run.second.name == name; });
  return found != runs_.end() ? found->first : 0;
}

void RunDriver::handle(Event event) {
  Actions actions = scheduler_.handle(std::move(event));
  // Commands are sent first, so that the players do not wait for the reporters.
  std::map<PlayerId, std::vector<Command>> commands;
  for (Action& action : actions) {
    if (auto* send = std::get_if<Send>(&action)) commands[send->player].push_back(std::move(send->command));
  }
  for (auto& [player, batch] : commands) options_.send(player, std::move(batch));
  for (Action& action : actions) {
    auto* update = std::get_if<Notify>(&action);
    if (update == nullptr) continue;
    const RunId run = update->run;
    const bool isLast = update->ending.has_value();
    runs_.at(run).sink(std::move(*update));
    if (isLast) runs_.erase(run);
  }
}

void RunDriver::tick(std::chrono::milliseconds elapsed, const Prospects& prospects) {
  std::vector<Event> events;
  for (auto& [id, run] : runs_) {
    if (auto why = check(id, run, elapsed, prospects)) events.emplace_back(Cancel{id, std::move(*why)});
    if (run.explores) events.emplace_back(Elapsed{id, run.age.count()});
  }
  for (Event& event : events) handle(std::move(event));
}

std::optional<CancelReason> RunDriver::check(RunId id, Run& run, Seconds elapsed,
                                             const Prospects& prospects) {
  run.age += elapsed;
  if (run.limit.count() > 0 && run.age > run.limit) return CancelReason::byTimeLimit(run.limit.count());
  if (prospects.abandoned) return prospects.abandoned;
  const double wait = options_.playerWaitSeconds;
  if (wait == 0 && prospects.startupFailure) return prospects.startupFailure;

  const std::string obstacle = scheduler_.obstacle(id);
  if (obstacle.empty()) run.blocked = {};
  if (obstacle.empty() || prospects.anyStarting) return std::nullopt;
  const double before = std::exchange(run.blocked, run.blocked + elapsed).count();
  if (before >= wait) {
    std::string problem = obstacle + (wait > 0 ? fmt::format(", after a wait of {} s", wait) : "");
    if (prospects.startupFailure) problem += "\nof the server's own, " + prospects.startupFailure->reason;
    const char* joltHint = "try --physics bullet; `orkige_player --version` says why a player has no Jolt";
    return CancelReason::byError(Error(problem, obstacle == noPlayerHasJolt ? joltHint : options_.unfitHint));
  }
  if (const double due = std::min(noticeSeconds, wait / 2); before < due && run.blocked.count() >= due) {
    const std::string notice = fmt::format("{}; waiting up to {} s for one", obstacle, wait);
    if (options_.waiting) options_.waiting(run.name, notice);
    run.sink({id, {Notice{notice}}});
  }
  return std::nullopt;
}

}  // namespace testd

#include "orchestrator/scheduler/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "proto/base/error.h"
#include "proto/base/overloaded.h"

namespace testd {
namespace {

/// One lease to run and one ready behind it.
constexpr size_t smallestWindow = 2;
constexpr size_t largestWindow = 64;
/// An agent's batching, and the orchestrator's own turn.
constexpr double turnaroundMs = 3;

}  // namespace

class Scheduler::Reranking {
 public:
  Reranking(Scheduler& scheduler, const Player& player) : scheduler_(scheduler), player_(player) {
    scheduler_.rank(player_, false);
  }
  Reranking(const Reranking&) = delete;
  Reranking& operator=(const Reranking&) = delete;
  ~Reranking() { scheduler_.rank(player_, true); }

 private:
  Scheduler& scheduler_;
  const Player& player_;
};

size_t Scheduler::Player::window() const {
  if (!unitMs) return smallestWindow;
  const double unitsPerTurn = (turnaroundMs + roundTripMs) / std::max(*unitMs, 0.001);
  return std::min(largestWindow, smallestWindow + static_cast<size_t>(unitsPerTurn));
}

size_t Scheduler::Player::recallable() const {
  if (leases.empty()) return 0;
  return static_cast<size_t>(std::count_if(leases.begin() + 1, leases.end(),
                                           [](const Holding& held) { return held.unit && !held.recalled; }));
}

void Scheduler::rank(const Player& player, bool present) {
  const auto place = [&](Ranking& ranking, size_t count) {
    if (present) {
      ranking.emplace(count, player.id);
    } else {
      ranking.erase({count, player.id});
    }
  };
  if (const size_t count = player.recallable(); count > 0) place(loaded_, count);
  if (player.leases.size() < player.window()) place(hungry_[player.pool], player.leases.size());
}

Actions Scheduler::handle(Event event) {
  std::visit([this](auto& each) { on(each); }, event);
  endSettledRuns();
  dispatch();
  return std::exchange(out_, {});
}

void Scheduler::on(Submit& submit) {
  const RunId id = submit.open.run;
  Run& run = runs_[id];
  run.open = std::move(submit.open);
  Lease::Kind kind = submit.declareOnly ? Lease::Kind::declare : Lease::Kind::file;
  if (submit.files.empty()) {
    kind = Lease::Kind::probe;
    submit.files.emplace_back();
  }
  for (std::string& file : submit.files) {
    run.queue.push(std::make_unique<Unit>(Lease{.run = id, .kind = kind, .file = std::move(file)},
                                          PlayOrder{.file = static_cast<uint32_t>(run.filesLeft++)},
                                          submit.needs));
  }
}

void Scheduler::on(const Cancel& cancel) {
  if (runs_.contains(cancel.run)) doomed_.emplace(cancel.run, cancel.why);
}

void Scheduler::on(Joined& joined) {
  Player& player = players_[joined.player];
  player.id = joined.player;
  player.name = joined.hello.name;
  player.pool = {joined.hello.kind(), std::move(joined.hello.labels)};
  player.roundTripMs = joined.roundTripMs;
  rank(player, true);
}

void Scheduler::on(Heard& heard) {
  const auto player = players_.find(heard.player);
  if (player == players_.end()) return;
  const Reranking reranking(*this, player->second);
  for (LeaseEvent& event : heard.events) hear(player->second, event);
}

void Scheduler::hear(Player& player, LeaseEvent& event) {
  const auto held = std::find_if(player.leases.begin(), player.leases.end(),
                                 [&](const Holding& each) { return each.id == event.lease; });
  if (held == player.leases.end()) return;

  const auto* done = std::get_if<Done>(&event.what);
  if (done != nullptr || std::holds_alternative<Returned>(event.what)) {
    if (done != nullptr && std::isfinite(done->ms))
      player.unitMs = (player.unitMs.value_or(done->ms) + done->ms) / 2;
    std::unique_ptr<Unit> unit = std::move(held->unit);
    player.leases.erase(held);
    if (!unit) return;
    const bool finished = done != nullptr && !doomed_.contains(unit->run());
    release(std::move(unit), finished, player.name);
    return;
  }

  if (!held->unit) return;
  Unit& unit = *held->unit;
  std::visit(
      Overloaded{[&](Declared& part) {
                   const size_t known = runs_.at(unit.run()).testsDeclared + unit.declaredCount();
                   if (known + part.tests.size() > limits::testsPerRun) {
                     doomed_.emplace(
                         unit.run(),
                         CutShort{exitBadInput,
                                  fmt::format("the project declares more than {} tests, the limit of a run",
                                              limits::testsPerRun)});
                   }
                   unit.declare(std::move(part), out_);
                 },
                 [&](Started& started) { unit.start(started, player.name, out_); },
                 [&](Finished& finished) { unit.finish(std::move(finished), player.name, out_); },
                 [&](Warned& warned) {
                   if (!warned.name.empty() || runs_.at(unit.run()).warnings.insert(warned.message).second)
                     unit.warn(std::move(warned), out_);
                 },
                 [&](Refused& refused) {
                   doomed_.emplace(unit.run(), CutShort{refused.projectAtFault ? exitBadInput : exitNoVerdict,
                                                        refused.message});
                 },
                 [](auto& /*ending*/) {}},
      event.what);
}

void Scheduler::on(const Lost& lost) {
  auto node = players_.extract(lost.player);
  if (node.empty()) return;
  Player& player = node.mapped();
  rank(player, false);

  // With no supervisor to say, the first lease is the best guess.
  const LeaseId live = lost.live ? lost.live->lease : player.leases.empty() ? 0 : player.leases.front().id;
  bool explained = false;
  for (Holding& held : player.leases) {
    if (!held.unit) continue;
    if (held.id == live) {
      held.unit->lose(lost, lost.live ? std::optional(lost.live->name) : std::nullopt, player.name, out_);
      explained = true;
    }
    const bool finished = !held.unit->worthRetrying();
    release(std::move(held.unit), finished, player.name);
  }
  for (auto& [id, run] : runs_) {
    if (run.openedBy.erase(player.id) == 0 || explained) continue;
    out_.emplace_back(
        Report{id, WarningRecord{"", "", fmt::format("player {} {} between tests", player.name, lost.how)}});
  }
}

void Scheduler::release(std::unique_ptr<Unit> unit, bool finished, const std::string& player) {
  Run& run = runs_.at(unit->run());
  --run.leased;
  if (!finished) {
    run.queue.push(std::move(unit));
    return;
  }
  if (!unit->plays()) --run.filesLeft;
  run.testsDeclared += unit->declaredCount();
  for (Unit& test : unit->close(player, out_)) run.queue.push(std::make_unique<Unit>(std::move(test)));
}

void Scheduler::endSettledRuns() {
  for (auto& [id, cut] : std::exchange(doomed_, {})) endRun(id, std::move(cut));
  for (auto next = runs_.begin(); next != runs_.end();) {
    const auto& [id, run] = *next++;
    if (run.leased == 0 && run.queue.empty()) endRun(id, std::nullopt);
  }
}

void Scheduler::endRun(RunId id, std::optional<CutShort> cut) {
  const Run run = std::move(runs_.extract(id).mapped());
  size_t notRun = run.queue.outstanding();
  for (const PlayerId each : run.openedBy) {
    Player& player = players_.at(each);
    const Reranking reranking(*this, player);
    for (Holding& held : player.leases) {
      if (held.unit && held.unit->run() == id) notRun += std::exchange(held.unit, nullptr)->outstanding();
    }
    out_.emplace_back(Send{each, CloseRun{id}});
  }
  out_.emplace_back(RunOver{id, std::move(cut), notRun, run.engine});
}

void Scheduler::dispatch() {
  if (held_) return;
  for (bool assigned = true; assigned;) {
    assigned = false;
    for (auto& [pool, ranking] : hungry_) {
      if (!ranking.empty() && assignTo(players_.at(ranking.begin()->second))) assigned = true;
    }
  }
  std::erase_if(hungry_, [](const auto& pool) { return pool.second.empty(); });
  std::vector<PlayerId> idle;
  for (const auto& [pool, ranking] : hungry_) {
    if (ranking.begin()->first == 0) idle.push_back(ranking.begin()->second);
  }
  for (const PlayerId each : idle) recallFor(players_.at(each));
}

bool Scheduler::assignTo(Player& player) {
  // The run with the fewest leases goes first, so a small run is not stuck behind a large one.
  Run* chosen = nullptr;
  const Unit* next = nullptr;
  for (auto& [id, run] : runs_) {
    if (!run.engine.empty() && run.engine != player.pool.first) continue;
    const Unit* unit = run.queue.peek(player.pool.second);
    // Files still out may declare tests that belong ahead of this one, so only an idle player starts it.
    if (unit == nullptr || (unit->plays() && run.filesLeft > 0 && !player.leases.empty())) continue;
    if (chosen != nullptr && chosen->leased <= run.leased) continue;
    chosen = &run;
    next = unit;
  }
  if (chosen == nullptr) return false;

  const Reranking reranking(*this, player);
  chosen->engine = player.pool.first;
  ++chosen->leased;
  if (chosen->openedBy.insert(player.id).second) out_.emplace_back(Send{player.id, chosen->open});
  player.leases.push_back({++lastLease_, chosen->queue.take(*next)});
  out_.emplace_back(Send{player.id, player.leases.back().unit->nextLease(lastLease_)});
  return true;
}

void Scheduler::recallFor(const Player& idle) {
  for (auto fullest = loaded_.rbegin(); fullest != loaded_.rend(); ++fullest) {
    Player& player = players_.at(fullest->second);
    std::vector<Holding*> wanted;
    for (size_t i = player.leases.size() - 1; i > 0 && wanted.size() < (fullest->first + 1) / 2; --i) {
      Holding& held = player.leases[i];
      if (held.unit && !held.recalled && player.pool.first == idle.pool.first &&
          satisfies(idle.pool.second, held.unit->needs())) {
        wanted.push_back(&held);
      }
    }
    if (wanted.empty()) continue;

    const Reranking reranking(*this, player);
    Recall recall;
    for (Holding* held : wanted) {
      held->recalled = true;
      recall.leases.push_back(held->id);
    }
    out_.emplace_back(Send{player.id, std::move(recall)});
    return;
  }
}

}  // namespace testd

#include "orchestrator/scheduler/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "proto/base/error.h"

namespace testd {
namespace {

/// One lease to run and one ready behind it.
constexpr size_t smallestWindow = 2;
constexpr size_t largestWindow = 256;
/// An agent's batching, and the orchestrator's own turn.
constexpr double turnaroundMs = 3;
/// For a unit of which nothing is known: long enough to keep the window small.
constexpr double unknownMs = 1000;
constexpr double longestMs = 1e9;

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

bool Scheduler::Player::hasRoom() const {
  if (leases.size() < smallestWindow) return true;
  double waitingMs = 0;
  for (auto held = leases.begin() + 1; held != leases.end(); ++held) waitingMs += held->expectedMs;
  return leases.size() < largestWindow && waitingMs < turnaroundMs + roundTripMs;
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
  if (!present || player.hasRoom()) place(player.pool->hungry, player.leases.size());
}

Actions Scheduler::handle(Event event) {
  const auto* job = std::get_if<Job>(&event);
  const RunId newcomer = job != nullptr ? job->open.run : 0;
  std::visit([this](auto& each) { on(each); }, event);
  tell();
  dispatch();
  if (job != nullptr && runs_.contains(newcomer)) makeRoomFor(runs_.at(newcomer));
  return std::exchange(out_, {});
}

void Scheduler::on(Job& job) {
  const RunId id = job.open.run;
  runs_.try_emplace(id, std::move(job));
}

void Scheduler::on(Cancel& cancel) {
  if (runs_.contains(cancel.run)) runs_.at(cancel.run).plan.cut(std::move(cancel.why));
}

void Scheduler::on(Joined& joined) {
  const Hello& hello = joined.hello;
  Pool& pool = pools_.try_emplace({hello.kind(), hello.allLabels()}, Pool{hello.kind(), hello.allLabels()})
                   .first->second;
  ++pool.players;
  pool.names.insert(hello.name);
  rank(players_[joined.player] = {joined.player, hello.name, &pool}, true);
}

void Scheduler::on(const Measured& measured) {
  const auto player = players_.find(measured.player);
  if (player == players_.end()) return;
  const Reranking reranking(*this, player->second);
  player->second.roundTripMs = measured.roundTripMs;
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
  if (done == nullptr && !std::holds_alternative<Returned>(event.what)) {
    player.live = held->id;
    if (!held->unit) return;
    Run& run = runOf(*held->unit);
    const auto* refused = std::get_if<Refused>(&event.what);
    if (refused == nullptr || refused->projectAtFault) return run.plan.hear(*held->unit, event, player.name);
    return bar(player, run, StringMap(held->unit->needs()), refused->message);
  }
  if (done != nullptr && held->unit && std::isfinite(done->ms)) {
    Run& run = runOf(*held->unit);
    const double ms = std::clamp(done->ms, 0.0, longestMs);
    run.servedMs += ms;
    run.plan.measured(*held->unit, ms);
  }
  if (player.live == held->id) player.live = 0;
  release(std::move(*held), done != nullptr, player.name);
  player.leases.erase(held);
}

std::pair<size_t, size_t> Scheduler::fitting(const Run& run, const RunQueue::Want& want) const {
  const auto fits = [&](const Pool& pool) {
    return satisfies(pool.labels, want.needs) && (want.kind.empty() || want.kind == pool.kind);
  };
  size_t players = 0;
  size_t barred = 0;
  for (const auto& [key, pool] : pools_) {
    if (fits(pool)) players += pool.players - (want.avoids.empty() ? 0 : pool.names.count(want.avoids));
  }
  for (const PlayerId id : run.barred) {
    const Player& player = players_.at(id);
    barred += fits(*player.pool) && (want.avoids.empty() || player.name != want.avoids) ? 1 : 0;
  }
  return {players - barred, barred};
}

void Scheduler::bar(Player& player, Run& run, const StringMap& needs, const std::string& reason) {
  player.suspect = true;
  run.barred.insert(player.id);
  run.barredBecause = reason;
  if (fitting(run, {needs, player.pool->kind}).first == 0) return run.plan.cut({exitNoVerdict, reason});

  run.plan.warn(
      fmt::format("player {} is left out of this run: {}", player.name, reason.substr(0, reason.find('\n'))));
  for (Holding& held : player.leases) {
    if (held.unit && &runOf(*held.unit) == &run)
      release({held.id, std::move(held.unit), held.expectedMs}, false, player.name);
  }
  run.openedBy.erase(player.id);
  out_.emplace_back(Send{player.id, CloseRun{run.plan.open().run}});
}

void Scheduler::on(const Lost& lost) {
  auto node = players_.extract(lost.player);
  if (node.empty()) return;
  Player& player = node.mapped();
  const Death& death = lost.death;
  rank(player, false);
  player.pool->names.erase(player.pool->names.find(player.name));
  if (--player.pool->players == 0) pools_.erase({player.pool->kind, player.pool->labels});

  // With no supervisor to say, it is the one last heard of, or else the next.
  LeaseId live = player.live != 0 || player.leases.empty() ? player.live : player.leases.front().id;
  if (death.live) live = death.live->lease;
  bool explained = lost.orderly;
  for (Holding& held : player.leases) {
    explained = explained || held.id == live;
    if (!held.unit) continue;
    if (held.id == live) held.unit->lose(death, player.name);
    if (!death.live) held.unit->takeCare();
    const bool finished = !held.unit->worthRetrying();
    release(std::move(held), finished, player.name);
  }
  for (auto& [id, run] : runs_) {
    run.barred.erase(player.id);
    // What another run's test did to a player is that run's news alone.
    if (run.openedBy.erase(player.id) > 0 && !explained)
      run.plan.warn(fmt::format("player {} {} between tests", player.name, death.how));
  }
}

void Scheduler::release(Holding held, bool finished, const std::string& player) {
  if (!held.unit) return;
  Run& run = runOf(*held.unit);
  run.heldMs -= held.expectedMs;
  run.plan.release(std::move(held.unit), finished, player);
}

void Scheduler::tell() {
  for (auto next = runs_.begin(); next != runs_.end();) {
    auto& [id, run] = *next;
    Tell tell{id, run.plan.takeNews()};
    if (run.plan.over()) {
      withdraw(run);
      tell.ending = run.plan.ending();
    }
    next = tell.ending ? runs_.erase(next) : std::next(next);
    if (tell.ending || !tell.news.empty()) out_.emplace_back(std::move(tell));
  }
}

void Scheduler::withdraw(Run& run) {
  const RunId id = run.plan.open().run;
  for (const PlayerId each : run.openedBy) {
    Player& player = players_.at(each);
    const Reranking reranking(*this, player);
    for (Holding& held : player.leases) {
      if (held.unit && held.unit->lease().run == id) run.plan.abandon(std::move(held.unit));
    }
    out_.emplace_back(Send{each, CloseRun{id}});
  }
}

std::string Scheduler::kindFor(const StringMap& needs, const std::set<std::string>& inUse) const {
  // A kind that the run has already; else one that hosts the agent, and so can do the most; else the
  // one with the most players.
  std::map<std::string, std::tuple<bool, bool, size_t>> merits;
  for (const auto& [key, pool] : pools_) {
    if (!satisfies(pool.labels, needs)) continue;
    auto& merit = merits[pool.kind];
    merit = {inUse.contains(pool.kind), lookup(pool.labels, "engine") != stockEngine,
             std::get<size_t>(merit) + pool.players};
  }
  const auto best = std::max_element(merits.begin(), merits.end(),
                                     [](const auto& a, const auto& b) { return a.second < b.second; });
  return best != merits.end() ? best->first : "";
}

void Scheduler::dispatch() {
  if (held_ || runs_.empty()) return;
  // Under a determinism check, as when it is barred, a player may be refused what others of its pool can
  // take.
  bool picky = false;
  for (auto& [id, run] : runs_) {
    run.plan.chooseKinds([this](const auto& needs, const auto& inUse) { return kindFor(needs, inUse); });
    picky = picky || run.plan.open().settings.checkDeterminism;
  }
  // The player with the fewest leases goes first, whatever its pool.
  Ranking firsts;
  for (const auto& [key, pool] : pools_) {
    if (!pool.hungry.empty()) firsts.insert(*pool.hungry.begin());
  }
  while (!firsts.empty()) {
    Player& player = players_.at(firsts.extract(firsts.begin()).value().second);
    const Ranking& hungry = player.pool->hungry;
    auto next = hungry.end();
    if (assignTo(player)) {
      next = hungry.begin();
    } else if (picky || player.suspect) {
      next = hungry.upper_bound({player.leases.size(), player.id});
    }
    if (next != hungry.end()) firsts.insert(*next);
  }
  std::vector<PlayerId> idle;
  for (const auto& [key, pool] : pools_) {
    for (auto next = pool.hungry.begin(); next != pool.hungry.end() && next->first == 0; ++next) {
      idle.push_back(next->second);
      if (!picky && !players_.at(next->second).suspect) break;
    }
  }
  for (const PlayerId id : idle) recallFor(players_.at(id));
}

bool Scheduler::assignTo(Player& player) {
  Run* chosen = nullptr;
  const Unit* next = nullptr;
  for (auto& [id, run] : runs_) {
    const Unit* unit = run.plan.queue().peek(player.taker());
    if (unit == nullptr || run.barred.contains(player.id)) continue;
    // Files still out may declare tests that belong ahead of this one, so it is not queued behind another of
    // its run.
    const auto ofThisRun = [id = id](const Holding& held) {
      return held.unit && held.unit->lease().run == id;
    };
    if (unit->plays() && run.plan.declaring() &&
        std::any_of(player.leases.begin(), player.leases.end(), ofThisRun))
      continue;
    run.servedMs = std::max(run.servedMs, servedMs_);
    if (chosen != nullptr && chosen->servedMs + chosen->heldMs <= run.servedMs + run.heldMs) continue;
    chosen = &run;
    next = unit;
  }
  if (chosen == nullptr) return false;

  const Reranking reranking(*this, player);
  const double expectedMs = chosen->plan.estimate(*next).value_or(unknownMs);
  servedMs_ = chosen->servedMs;
  chosen->heldMs += expectedMs;
  if (chosen->openedBy.insert(player.id).second) out_.emplace_back(Send{player.id, chosen->plan.open()});
  player.leases.push_back({++lastLease_, chosen->plan.take(*next), expectedMs});
  out_.emplace_back(Send{player.id, player.leases.back().unit->nextLease(lastLease_)});
  return true;
}

bool Scheduler::recall(Player& player, size_t most, const std::function<bool(const Unit&)>& wanted) {
  std::vector<Holding*> taken;
  for (size_t i = player.leases.size() - 1; i > 0 && taken.size() < most; --i) {
    Holding& held = player.leases[i];
    if (held.unit && !held.recalled && wanted(*held.unit)) taken.push_back(&held);
  }
  if (taken.empty()) return false;

  const Reranking reranking(*this, player);
  Recall command;
  for (Holding* held : taken) {
    held->recalled = true;
    command.leases.push_back(held->id);
  }
  out_.emplace_back(Send{player.id, std::move(command)});
  return true;
}

void Scheduler::recallFor(const Player& idle) {
  const auto fits = [&](const Unit& unit) {
    const Run& run = runOf(unit);
    return !run.barred.contains(idle.id) && run.plan.queue().admits(unit, idle.taker());
  };
  for (auto fullest = loaded_.rbegin(); fullest != loaded_.rend(); ++fullest) {
    if (recall(players_.at(fullest->second), (fullest->first + 1) / 2, fits)) return;
  }
}

/// Windows that were filled when the players had other work only would keep a new run waiting.
void Scheduler::makeRoomFor(const Run& newcomer) {
  const RunQueue& queue = newcomer.plan.queue();
  size_t wanted = queue.size();
  const auto ofAnotherRun = [&](const Unit& unit) { return &runOf(unit) != &newcomer; };
  for (const auto& [count, id] : Ranking(loaded_)) {
    if (wanted == 0) return;
    Player& player = players_.at(id);
    if (queue.peek(player.taker()) != nullptr && recall(player, count, ofAnotherRun)) --wanted;
  }
}

std::string Scheduler::obstacle(RunId run) const {
  const auto found = runs_.find(run);
  if (found == runs_.end() || found->second.plan.leased() > 0) return "";
  const RunQueue& queue = found->second.plan.queue();
  const std::vector<RunQueue::Want> wants = queue.wants();
  bool anyBarred = false;
  for (const RunQueue::Want& want : wants) {
    const auto [able, barred] = fitting(found->second, want);
    if (able > 0) return "";
    anyBarred = anyBarred || barred > 0;
  }
  if (anyBarred) return "no player that fits can take part: " + found->second.barredBecause;
  std::vector<StringMap> labels;
  labels.reserve(pools_.size());
  for (const auto& [key, pool] : pools_) labels.push_back(pool.labels);
  return explainUnfit(wants, labels);
}

std::pair<size_t, const Lease*> Scheduler::workOf(PlayerId player) const {
  const auto found = players_.find(player);
  if (found == players_.end() || found->second.leases.empty()) return {0, nullptr};
  const auto& leases = found->second.leases;
  return {leases.size(), leases.front().unit ? &leases.front().unit->lease() : nullptr};
}

}  // namespace testd

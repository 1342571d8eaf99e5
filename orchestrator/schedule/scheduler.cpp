#include "orchestrator/schedule/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "proto/base/error.h"

namespace testd {
namespace {

/// One lease to run and one ready behind it.
constexpr size_t smallestWindow = 2;
constexpr size_t largestWindow = 256;
/// The delay that an agent's batching and the orchestrator's own processing add to a round trip.
constexpr double turnaroundMs = 3;
/// The estimate for a unit with no timing data. It is long enough to keep the window small.
constexpr double unknownMs = 1000;
constexpr double longestMs = 1e9;

/// Moves a player in a ranking from `standing` to `count`. An empty value means that it is not ranked.
template <class Ranking>
void place(Ranking& ranking, PlayerId player, std::optional<size_t>& standing, std::optional<size_t> count) {
  if (standing == count) return;
  if (standing) ranking.erase({*standing, player});
  if (count) ranking.emplace(*count, player);
  standing = count;
}

}  // namespace

size_t Scheduler::Window::placeOf(LeaseId id) const {
  if (leases_.empty() || leases_.front().id == id) return 0;
  return static_cast<size_t>(std::ranges::lower_bound(leases_, id, {}, &HeldLease::id) - leases_.begin());
}

const Scheduler::HeldLease* Scheduler::Window::find(LeaseId id) const {
  const size_t at = placeOf(id);
  return at < size() && leases_[at].id == id ? &leases_[at] : nullptr;
}

bool Scheduler::Window::hasRoom(double roundTripMs) const {
  if (size() < smallestWindow) return true;
  return size() < largestWindow && expectedMs_ - leases_.front().expectedMs < turnaroundMs + roundTripMs;
}

size_t Scheduler::Window::recallable() const {
  return recallable_ - (!leases_.empty() && leases_.front().recallable() ? 1 : 0);
}

void Scheduler::Window::add(HeldLease held) {
  expectedMs_ += held.expectedMs;
  ++recallable_;
  leases_.push_back(std::move(held));
}

void Scheduler::Window::markRecalled(LeaseId id) {
  HeldLease& held = leases_.at(placeOf(id));
  recallable_ -= held.recallable() ? 1 : 0;
  held.recalled = true;
}

Scheduler::HeldLease Scheduler::Window::vacate(LeaseId id) {
  HeldLease& held = leases_.at(placeOf(id));
  recallable_ -= held.recallable() ? 1 : 0;
  return {held.id, std::move(held.unit), held.expectedMs};
}

Scheduler::HeldLease Scheduler::Window::remove(LeaseId id) {
  HeldLease held = vacate(id);
  leases_.erase(leases_.begin() + static_cast<ptrdiff_t>(placeOf(id)));
  // Resetting to zero keeps rounding errors from accumulating over a player's life.
  expectedMs_ = leases_.empty() ? 0 : expectedMs_ - held.expectedMs;
  return held;
}

void Scheduler::rerank(Player& player) {
  const Window& window = player.window;
  const bool hasCapacity = player.inProcess ? window.size() == 0 : window.hasRoom(player.roundTripMs);
  place(player.pool->withCapacity, player.id, player.capacityRank,
        hasCapacity ? std::optional(window.size()) : std::nullopt);
  changed_.push_back(&player);
}

void Scheduler::rankLoads() {
  for (Player* player : changed_) {
    const size_t count = player->window.recallable();
    place(loaded_, player->id, player->load, count > 0 ? std::optional(count) : std::nullopt);
  }
  changed_.clear();
}

Actions Scheduler::handle(Event event) {
  const auto* job = std::get_if<Job>(&event);
  const RunId newcomer = job != nullptr ? job->open.run : 0;
  std::visit([this](auto& each) { on(each); }, event);
  notify();
  dispatch();
  rankLoads();
  recallForIdle();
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

void Scheduler::on(const Elapsed& elapsed) {
  if (runs_.contains(elapsed.run)) runs_.at(elapsed.run).plan.elapsed(elapsed.seconds);
}

void Scheduler::on(Joined& joined) {
  const Hello& hello = joined.hello;
  Pool& pool = pools_
                   .try_emplace({hello.kind(), hello.allLabels(), hello.lacksJolt()},
                                Pool{hello.kind(), hello.allLabels(), hello.lacksJolt()})
                   .first->second;
  ++pool.players;
  pool.names.insert(hello.name);
  rerank(players_[joined.player] = {joined.player, hello.name, &pool, 0, joined.inProcess});
}

void Scheduler::on(const Measured& measured) {
  const auto player = players_.find(measured.player);
  if (player == players_.end()) return;
  player->second.roundTripMs = measured.roundTripMs;
  rerank(player->second);
}

void Scheduler::on(EventsReceived& received) {
  const auto player = players_.find(received.player);
  if (player == players_.end()) return;
  for (LeaseEvent& event : received.events) receive(player->second, event);
  rerank(player->second);
}

void Scheduler::receive(Player& player, LeaseEvent& event) {
  const HeldLease* held = player.window.find(event.lease);
  if (held == nullptr) return;

  const auto* done = std::get_if<Done>(&event.what);
  if (done == nullptr && !std::holds_alternative<Returned>(event.what)) {
    player.live = held->id;
    if (!held->unit) return;
    Run& run = runOf(*held->unit);
    const auto* refused = std::get_if<Refused>(&event.what);
    if (refused == nullptr || refused->projectAtFault)
      return run.plan.receive(*held->unit, event, player.name);
    return exclude(player, run, StringMap(held->unit->needs()), refused->message);
  }
  if (done != nullptr && held->unit && std::isfinite(done->ms)) {
    Run& run = runOf(*held->unit);
    const double ms = std::clamp(done->ms, 0.0, longestMs);
    run.servedMs += ms;
    run.plan.measured(*held->unit, ms);
  }
  if (player.live == held->id) player.live = 0;
  release(player.window.remove(held->id), done != nullptr, player.name);
}

std::pair<size_t, size_t> Scheduler::fitting(const Run& run, const RunQueue::Want& want) const {
  const auto fits = [&](const Pool& pool) {
    return satisfies(pool.labels, want.needs) && (want.kind.empty() || want.kind == pool.kind) &&
           !run.plan.queue().rulesOut(pool.lacksJolt);
  };
  size_t players = 0;
  size_t excluded = 0;
  for (const auto& [key, pool] : pools_) {
    if (fits(pool)) players += pool.players - (want.avoids.empty() ? 0 : pool.names.count(want.avoids));
  }
  for (const PlayerId id : run.excluded) {
    const Player& player = players_.at(id);
    excluded += fits(*player.pool) && (want.avoids.empty() || player.name != want.avoids) ? 1 : 0;
  }
  return {players - excluded, excluded};
}

void Scheduler::exclude(Player& player, Run& run, const StringMap& needs, const std::string& reason) {
  player.suspect = true;
  run.excluded.insert(player.id);
  run.exclusionReason = reason;
  if (fitting(run, {needs, player.pool->kind}).first == 0) return run.plan.cut({exitNoVerdict, reason});

  run.plan.warn(
      fmt::format("player {} is left out of this run: {}", player.name, reason.substr(0, reason.find('\n'))));
  for (const HeldLease& held : player.window.leases()) {
    if (held.isOf(run.plan.open().run)) release(player.window.vacate(held.id), false, player.name);
  }
  run.openedBy.erase(player.id);
  out_.emplace_back(Send{player.id, CloseRun{run.plan.open().run}});
}

void Scheduler::on(const Lost& lost) {
  auto node = players_.extract(lost.player);
  if (node.empty()) return;
  Player& player = node.mapped();
  const Death& death = lost.death;
  place(player.pool->withCapacity, player.id, player.capacityRank, std::nullopt);
  place(loaded_, player.id, player.load, std::nullopt);
  player.pool->names.erase(player.pool->names.find(player.name));
  if (--player.pool->players == 0)
    pools_.erase({player.pool->kind, player.pool->labels, player.pool->lacksJolt});

  // Without a supervisor's report, blame the lease of the player's latest event, or else its first lease.
  const std::deque<HeldLease>& leases = player.window.leases();
  LeaseId live = player.live != 0 || leases.empty() ? player.live : leases.front().id;
  if (death.live) live = death.live->lease;
  bool explained = lost.orderly;
  for (const HeldLease& held : leases) {
    explained = explained || held.id == live;
    if (!held.unit) continue;
    if (held.id == live) held.unit->lose(death, player.name);
    if (!death.live) held.unit->confirmEachStart();
    const bool finished = !held.unit->worthRetrying();
    release(player.window.vacate(held.id), finished, player.name);
  }
  for (auto& [id, run] : runs_) {
    run.excluded.erase(player.id);
    // If a test explains the loss, only that test's run reports it.
    if (run.openedBy.erase(player.id) > 0 && !explained)
      run.plan.warn(fmt::format("player {} {} between tests", player.name, death.how));
  }
}

void Scheduler::release(HeldLease held, bool finished, const std::string& player) {
  if (!held.unit) return;
  Run& run = runOf(*held.unit);
  run.heldMs -= held.expectedMs;
  run.plan.release(std::move(held.unit), finished, player);
}

void Scheduler::notify() {
  for (auto next = runs_.begin(); next != runs_.end();) {
    auto& [id, run] = *next;
    Notify update{id, run.plan.takeEvents()};
    if (run.plan.over()) {
      withdraw(run);
      update.ending = run.plan.ending();
    }
    next = update.ending ? runs_.erase(next) : std::next(next);
    if (update.ending || !update.events.empty()) out_.emplace_back(std::move(update));
  }
}

void Scheduler::withdraw(Run& run) {
  const RunId id = run.plan.open().run;
  for (const PlayerId each : run.openedBy) {
    Player& player = players_.at(each);
    for (const HeldLease& held : player.window.leases()) {
      if (held.isOf(id)) run.plan.abandon(player.window.vacate(held.id).unit);
    }
    rerank(player);
    out_.emplace_back(Send{each, CloseRun{id}});
  }
}

std::string Scheduler::kindFor(const RunQueue& queue, const StringMap& needs,
                               const std::set<std::string>& inUse) const {
  // Among the kinds that take any run, prefer a kind that the run already uses,
  // then one that embeds the agent and so has the most features, and then the one with the most players.
  std::map<std::string, std::tuple<bool, bool, bool, size_t>> merits;
  for (const auto& [key, pool] : pools_) {
    if (!satisfies(pool.labels, needs) || queue.rulesOut(pool.lacksJolt)) continue;
    auto& merit = merits[pool.kind];
    const std::string engine = lookup(pool.labels, "engine");
    merit = {!traitsOf(engine).isOnlyOnRequest, inUse.contains(pool.kind), engine != stockEngine,
             std::get<size_t>(merit) + pool.players};
  }
  const auto best = std::max_element(merits.begin(), merits.end(),
                                     [](const auto& a, const auto& b) { return a.second < b.second; });
  return best != merits.end() ? best->first : "";
}

bool Scheduler::differsFromItsPool(const Player& player) const {
  return player.suspect || std::ranges::any_of(runs_, [](const auto& run) {
           return run.second.plan.open().settings.checkDeterminism;
         });
}

void Scheduler::dispatch() {
  if (held_) return;
  bool queued = false;
  for (auto& [id, run] : runs_) {
    const RunQueue& queue = run.plan.queue();
    run.plan.chooseKinds([&](const auto& needs, const auto& inUse) { return kindFor(queue, needs, inUse); });
    queued = queued || !queue.empty();
  }
  if (!queued) return;
  // The player with the fewest leases goes first, whatever its pool.
  Ranking firsts;
  for (const auto& [key, pool] : pools_) {
    if (!pool.withCapacity.empty()) firsts.insert(*pool.withCapacity.begin());
  }
  while (!firsts.empty()) {
    Player& player = players_.at(firsts.extract(firsts.begin()).value().second);
    const Ranking& withCapacity = player.pool->withCapacity;
    auto next = withCapacity.end();
    if (assignTo(player)) {
      next = withCapacity.begin();
    } else if (differsFromItsPool(player)) {
      next = withCapacity.upper_bound({player.window.size(), player.id});
    }
    if (next != withCapacity.end()) firsts.insert(*next);
  }
}

bool Scheduler::assignTo(Player& player) {
  const std::deque<HeldLease>& leases = player.window.leases();
  Run* chosen = nullptr;
  const Unit* next = nullptr;
  for (auto& [id, run] : runs_) {
    const Unit* unit = run.plan.queue().peek(player.traits());
    if (unit == nullptr || run.excluded.contains(player.id)) continue;
    // Undeclared files may have tests that belong ahead of this one, so a play-mode test is not queued behind
    // another lease of its run.
    const auto ofThisRun = [id = id](const HeldLease& held) { return held.isOf(id); };
    if (unit->plays() && run.plan.declaring() && std::ranges::any_of(leases, ofThisRun)) continue;
    run.servedMs = std::max(run.servedMs, servedMs_);
    if (chosen != nullptr && chosen->servedMs + chosen->heldMs <= run.servedMs + run.heldMs) continue;
    chosen = &run;
    next = unit;
  }
  if (chosen == nullptr) return false;

  const double expectedMs = std::min(chosen->plan.estimate(*next).value_or(unknownMs), longestMs);
  servedMs_ = chosen->servedMs;
  chosen->heldMs += expectedMs;
  // Checking the player's last lease usually avoids a search of `openedBy`.
  const bool open = !leases.empty() && leases.back().isOf(chosen->plan.open().run);
  if (!open && chosen->openedBy.insert(player.id).second)
    out_.emplace_back(Send{player.id, chosen->plan.open()});
  player.window.add({++lastLease_, chosen->plan.take(*next), expectedMs});
  out_.emplace_back(Send{player.id, leases.back().unit->nextLease(lastLease_)});
  rerank(player);
  return true;
}

bool Scheduler::recall(Player& player, size_t most, const std::function<bool(const Unit&)>& wanted) {
  Recall command;
  for (size_t i = player.window.size() - 1; i > 0 && command.leases.size() < most; --i) {
    const HeldLease& held = player.window.leases()[i];
    if (held.recallable() && wanted(*held.unit)) command.leases.push_back(held.id);
  }
  if (command.leases.empty()) return false;

  for (const LeaseId id : command.leases) player.window.markRecalled(id);
  rerank(player);
  rankLoads();
  out_.emplace_back(Send{player.id, std::move(command)});
  return true;
}

void Scheduler::recallForIdle() {
  if (held_) return;
  for (const auto& [key, pool] : pools_) {
    for (const auto& [leases, id] : pool.withCapacity) {
      if (leases > 0 || loaded_.empty()) break;
      const Player& idle = players_.at(id);
      // Without this check, a pool that suits no run would cause a search of every window after every event.
      const auto suits = [&](const auto& run) { return run.second.plan.hasLeased(idle.traits()); };
      if (std::ranges::none_of(runs_, suits)) break;
      recallFor(idle);
      if (!differsFromItsPool(idle)) break;
    }
  }
}

void Scheduler::recallFor(const Player& idle) {
  const auto fits = [&](const Unit& unit) {
    const Run& run = runOf(unit);
    return !run.excluded.contains(idle.id) && run.plan.queue().admits(unit, idle.traits());
  };
  for (auto fullest = loaded_.rbegin(); fullest != loaded_.rend(); ++fullest) {
    if (recall(players_.at(fullest->second), (fullest->first + 1) / 2, fits)) return;
  }
}

/// Recalls the leases of other runs, because windows that are already full would keep a new run waiting.
void Scheduler::makeRoomFor(const Run& newcomer) {
  const RunQueue& queue = newcomer.plan.queue();
  size_t wanted = queue.size();
  const auto ofAnotherRun = [&](const Unit& unit) { return &runOf(unit) != &newcomer; };
  for (const auto& [count, id] : Ranking(loaded_)) {
    if (wanted == 0) return;
    Player& player = players_.at(id);
    if (queue.peek(player.traits()) != nullptr && recall(player, count, ofAnotherRun)) --wanted;
  }
}

std::string Scheduler::obstacle(RunId run) const {
  const auto found = runs_.find(run);
  if (found == runs_.end() || found->second.plan.leased() > 0) return "";
  const RunQueue& queue = found->second.plan.queue();
  const std::vector<RunQueue::Want> wants = queue.wants();
  bool anyExcluded = false;
  for (const RunQueue::Want& want : wants) {
    const auto [able, excluded] = fitting(found->second, want);
    if (able > 0) return "";
    anyExcluded = anyExcluded || excluded > 0;
  }
  if (anyExcluded) return "no player that fits can take part: " + found->second.exclusionReason;
  std::vector<StringMap> labels;
  labels.reserve(pools_.size());
  for (const auto& [key, pool] : pools_) {
    const auto fits = [&labels = pool.labels](const auto& want) { return satisfies(labels, want.needs); };
    if (queue.rulesOut(pool.lacksJolt) && std::ranges::any_of(wants, fits)) return noPlayerHasJolt;
    labels.push_back(pool.labels);
  }
  return explainUnfit(wants, labels);
}

std::pair<size_t, const Lease*> Scheduler::workOf(PlayerId player) const {
  const auto found = players_.find(player);
  if (found == players_.end() || found->second.window.size() == 0) return {0, nullptr};
  const auto& leases = found->second.window.leases();
  return {leases.size(), leases.front().unit ? &leases.front().unit->lease() : nullptr};
}

}  // namespace testd

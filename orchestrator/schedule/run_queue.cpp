#include "orchestrator/schedule/run_queue.h"

#include <algorithm>

#include "proto/base/text.h"

namespace testd {

bool RunQueue::RunsEarlier::operator()(const Unit* a, const Unit* b) const {
  if (a->order.urgent != b->order.urgent) return a->order.urgent;
  return a->plays() != b->plays() ? b->plays() : a->order < b->order;
}

void RunQueue::push(std::unique_ptr<Unit> unit) {
  const Unit* key = unit.get();
  queues_[{key->needs(), key->avoids()}].emplace(key, std::move(unit));
}

void RunQueue::chooseKinds(const std::function<std::string(const StringMap&)>& choose) {
  for (const auto& [key, queue] : queues_) {
    const auto& needs = std::get<StringMap>(key);
    if (kinds_.contains(needs)) continue;
    if (std::string kind = choose(needs); !kind.empty()) kinds_[needs] = std::move(kind);
  }
}

std::set<std::string> RunQueue::kinds() const {
  std::set<std::string> inUse;
  for (const auto& [needs, kind] : kinds_) inUse.insert(kind);
  return inUse;
}

bool RunQueue::admits(const Unit& unit, const PlayerTraits& player) const {
  return suits(unit.needs(), player) && (unit.avoids().empty() || unit.avoids() != player.name);
}

bool RunQueue::suits(const StringMap& needs, const PlayerTraits& player) const {
  const auto chosen = kinds_.find(needs);
  return chosen != kinds_.end() && chosen->second == player.kind && satisfies(player.labels, needs) &&
         !rulesOut(player.lacksJolt);
}

const Unit* RunQueue::peek(const PlayerTraits& player) const {
  const Unit* first = nullptr;
  for (const auto& [key, queue] : queues_) {
    const Unit* head = queue.begin()->first;
    if ((first == nullptr || RunsEarlier()(head, first)) && admits(*head, player)) first = head;
  }
  return first;
}

std::unique_ptr<Unit> RunQueue::take(const Unit& unit) {
  const auto queue = queues_.find(std::tie(unit.needs(), unit.avoids()));
  std::unique_ptr<Unit> taken = std::move(queue->second.extract(queue->second.begin()).mapped());
  if (queue->second.empty()) queues_.erase(queue);
  return taken;
}

std::vector<RunQueue::Want> RunQueue::wants() const {
  std::vector<Want> wants;
  for (const auto& [key, queue] : queues_) {
    const auto& [needs, avoids] = key;
    wants.push_back({needs, kinds_.contains(needs) ? kinds_.at(needs) : "", avoids});
  }
  return wants;
}

size_t RunQueue::size() const {
  size_t count = 0;
  for (const auto& [needs, queue] : queues_) count += queue.size();
  return count;
}

size_t RunQueue::outstanding() const {
  size_t count = 0;
  for (const auto& [needs, queue] : queues_) {
    for (const auto& entry : queue) count += entry.first->outstanding();
  }
  return count;
}

std::string explainUnfit(const std::vector<RunQueue::Want>& wants, const std::vector<StringMap>& players) {
  const auto anyHas = [&](const StringMap& needs) {
    return std::ranges::any_of(players, [&](const auto& has) { return satisfies(has, needs); });
  };
  std::set<std::string> reasons;
  for (const RunQueue::Want& want : wants) {
    bool named = false;
    for (const auto& label : want.needs) {
      if (anyHas({label})) continue;
      reasons.insert("no player has the label " + labelText({label}));
      named = true;
    }
    if (named) continue;
    if (!want.avoids.empty() && anyHas(want.needs)) {
      reasons.insert("--check-determinism needs a second player like " + want.avoids +
                     ", under another name");
      continue;
    }
    reasons.insert(players.empty()      ? "no player is connected"
                   : anyHas(want.needs) ? "no player is left of the kind that the run began on, " + want.kind
                                        : "no player has all of the labels " + labelText(want.needs));
  }
  return join({reasons.begin(), reasons.end()}, "; ");
}

}  // namespace testd

#include "orchestrator/scheduler/run_queue.h"

#include <algorithm>

namespace testd {

bool satisfies(const StringMap& labels, const StringMap& needs) {
  return std::includes(labels.begin(), labels.end(), needs.begin(), needs.end());
}

bool RunQueue::RunsEarlier::operator()(const Unit* a, const Unit* b) const {
  return a->plays() != b->plays() ? b->plays() : a->order() < b->order();
}

void RunQueue::push(std::unique_ptr<Unit> unit) {
  const Unit* key = unit.get();
  queues_[key->needs()].emplace(key, std::move(unit));
}

const Unit* RunQueue::peek(const StringMap& labels) const {
  const Unit* first = nullptr;
  for (const auto& [needs, queue] : queues_) {
    const Unit* head = queue.begin()->first;
    if (satisfies(labels, needs) && (first == nullptr || RunsEarlier()(head, first))) first = head;
  }
  return first;
}

std::unique_ptr<Unit> RunQueue::take(const Unit& unit) {
  const auto queue = queues_.find(unit.needs());
  std::unique_ptr<Unit> taken = std::move(queue->second.extract(queue->second.begin()).mapped());
  if (queue->second.empty()) queues_.erase(queue);
  return taken;
}

size_t RunQueue::outstanding() const {
  size_t count = 0;
  for (const auto& [needs, queue] : queues_) {
    for (const auto& entry : queue) count += entry.first->outstanding();
  }
  return count;
}

}  // namespace testd

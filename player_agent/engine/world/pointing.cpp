#include "player_agent/engine/world/pointing.h"

#include <algorithm>

namespace testd::engine {

void Mouse::apply(Phase phase, int button, Vec2 point) {
  position = point;
  if (phase == Phase::move) return;
  next.down.set(static_cast<size_t>(button), phase == Phase::down);
  (phase == Phase::down ? next.pressed : next.released).set(static_cast<size_t>(button));
}

void TouchScreen::apply(Phase phase, int finger, Vec2 point) {
  auto* slot = std::ranges::find_if(
      contacts_, [&](const auto& each) { return each && each->finger == finger && !each->isLifted; });
  if (phase == Phase::down) {
    if (slot == contacts_.end())
      slot = std::ranges::find_if(contacts_, [](const auto& each) { return !each; });
    if (slot != contacts_.end()) *slot = Contact{finger, point};
  }
  if (slot == contacts_.end() || !slot->has_value()) return;
  (*slot)->position = point;
  (*slot)->isLifted = phase == Phase::up;
}

void TouchScreen::beginFrame() {
  touches_.clear();
  for (size_t id = 0; id < contacts_.size(); ++id) {
    std::optional<Contact>& contact = contacts_.at(id);
    if (contact && contact->isOver) contact.reset();
    if (!contact) continue;
    const Phase phase = std::exchange(contact->isNew, false) ? Phase::down
                        : contact->isLifted                  ? Phase::up
                                                             : Phase::move;
    contact->isOver = phase == Phase::up;
    const Vec2 delta = contact->position - std::exchange(contact->lastPosition, contact->position);
    touches_.push_back({static_cast<int>(id), phase, contact->position, delta});
  }
}

}  // namespace testd::engine

#include "player_agent/engine/components/component.h"

#include <fmt/core.h>

#include "player_agent/engine/world/game_object.h"

namespace testd::engine {

World& Component::world() const { return object_->world(); }

bool Component::running() const { return alive() && enabled_ && object_->activeInHierarchy(); }

Value Component::get(std::string_view property) const {
  const PropertySpec& spec = type_->require(property);
  if (property == "enabled") return enabled_;
  return values_.empty() ? spec.initial : values_[static_cast<size_t>(&spec - type_->properties.data())];
}

void Component::set(std::string_view property, Value value) {
  const PropertySpec& spec = type_->require(property);
  if (property == "enabled") {
    enabled_ = std::get<bool>(value);
    runningChanged();
    return;
  }
  if (values_.empty()) {
    values_.reserve(type_->properties.size());
    for (const PropertySpec& each : type_->properties) values_.push_back(each.initial);
  }
  values_[static_cast<size_t>(&spec - type_->properties.data())] = std::move(value);
}

void Component::start() {
  if (!std::exchange(started_, true)) init();
}

std::string Component::deadText() const {
  return fmt::format("component handle is dead ({} '{}')", type_->name, objectId_);
}

}  // namespace testd::engine

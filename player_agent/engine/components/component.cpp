#include "player_agent/engine/components/component.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/presentation/media.h"
#include "player_agent/engine/world/game_object.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"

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
  ++revision_;
  if (property == "enabled") {
    enabled_ = std::get<bool>(value);
    runningChanged();
    return;
  }
  if (auto* real = std::get_if<double>(&value))
    *real = static_cast<float>(std::clamp(*real, spec.least, spec.most));
  if (auto* whole = std::get_if<int>(&value))
    *whole = toInt(std::clamp<double>(*whole, spec.least, spec.most));
  if (spec.ifMissing != PropertySpec::IfMissing::ignored && !canLoad(spec, std::get<std::string>(value)) &&
      spec.ifMissing == PropertySpec::IfMissing::cleared)
    value = std::string();
  if (values_.empty()) {
    values_.reserve(type_->properties.size());
    for (const PropertySpec& each : type_->properties) values_.push_back(each.initial);
  }
  values_[static_cast<size_t>(&spec - type_->properties.data())] = std::move(value);
}

bool Component::canLoad(const PropertySpec& spec, const std::string& file) const {
  if (file.empty()) return true;
  const char* problem = !world().game().assets().resolves(file) ? "is not in the project" : nullptr;
  if (problem == nullptr && !world().game().assets().pathOfName(file).empty()) {
    const bool isShape = spec.name == "shape";
    if (isShape ? !world().system<Media>().vectorShape(file)
                : spec.name == "animation" && world().system<Media>().clipsOfAnimation(file).empty())
      problem = "cannot be read";
  }
  if (problem != nullptr && world().system<Media>().isFirstMiss(file)) {
    world().warn(fmt::format("{}the {} '{}' of '{}' {}, so it has none",
                             currentLine(world().runtime().lua()).prefix(), spec.name, file, object().id(),
                             problem));
  }
  return problem == nullptr;
}

std::optional<Kind> Component::tweenedKind(std::string_view property) const {
  const PropertySpec* spec = type_->property(property);
  return spec != nullptr && spec->tweens && canTween(spec->kind) ? std::optional(spec->kind) : std::nullopt;
}

void Component::start() {
  if (!std::exchange(started_, true)) init();
}

std::string Component::deadText() const {
  return fmt::format("component handle is dead ({} '{}')", type_->name, objectId_);
}

}  // namespace testd::engine

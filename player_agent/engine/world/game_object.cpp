#include "player_agent/engine/world/game_object.h"

#include <algorithm>
#include <optional>

#include "player_agent/engine/components/transform.h"

namespace testd::engine {

std::vector<GameObject*> GameObject::subtree() {
  std::vector<GameObject*> all{this};
  for (size_t next = 0; next < all.size(); ++next) {
    const GameObject& each = *all[next];
    all.insert(all.end(), each.children_.begin(), each.children_.end());
  }
  return all;
}

bool GameObject::setParent(GameObject* parent, Keep keep) {
  if (parent == this) return false;
  // Something without children is nobody's ancestor, which spares a long chain a walk for every link.
  for (const GameObject* above = parent; above != nullptr && !children_.empty(); above = above->parent_) {
    if (above == this) return false;
  }
  if (parent == parent_) return true;

  const bool keepsPlace = keep == Keep::worldPose && transform_ != nullptr;
  const Transform::Placement before = keepsPlace ? transform_->inWorld() : Transform::Placement();
  if (parent_ != nullptr) {
    // From the back: a whole world is taken apart in the reverse of its making.
    auto& siblings = parent_->children_;
    siblings.erase(std::find(siblings.rbegin(), siblings.rend(), this).base() - 1);
  }
  parent_ = parent;
  if (parent != nullptr) parent->children_.push_back(this);
  if (keepsPlace) transform_->setWorldPlacement(before);
  refreshActive();
  return true;
}

void GameObject::setActive(bool active) {
  activeSelf_ = active;
  refreshActive();
}

void GameObject::refreshActive() {
  const auto shouldBeActive = [](const GameObject& object) {
    return object.activeSelf_ && (object.parent_ == nullptr || object.parent_->activeInHierarchy_);
  };
  if (shouldBeActive(*this) == activeInHierarchy_) return;
  const std::vector<GameObject*> affected = subtree();
  for (GameObject* each : affected) each->activeInHierarchy_ = shouldBeActive(*each);
  for (const GameObject* each : affected) {
    for (const auto& component : each->components_) component->runningChanged();
  }
}

bool GameObject::hasTag(std::string_view tag) const {
  return std::find(tags_.begin(), tags_.end(), tag) != tags_.end();
}

void GameObject::addTag(std::string_view tag) {
  if (!tag.empty() && !hasTag(tag)) tags_.emplace_back(tag);
}

Component* GameObject::find(std::string_view name) const {
  const auto found = std::find_if(components_.begin(), components_.end(),
                                  [&](const auto& each) { return each->name() == name; });
  return found != components_.end() ? found->get() : nullptr;
}

Component* GameObject::find(const ComponentType& type) const {
  const auto found = std::find_if(components_.begin(), components_.end(),
                                  [&](const auto& each) { return &each->type() == &type; });
  return found != components_.end() ? found->get() : nullptr;
}

}  // namespace testd::engine

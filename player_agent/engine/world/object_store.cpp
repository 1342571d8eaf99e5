#include "player_agent/engine/world/object_store.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "player_agent/engine/components/script.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/game/blueprint.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {

GameObject* ObjectStore::find(std::string_view id) const {
  const auto found = byId_.find(id);
  return found != byId_.end() ? found->second.get() : nullptr;
}

ObjectStore::Objects ObjectStore::all() const {
  // The serials are copied out first: chasing a pointer for each comparison is most of the cost in a large
  // world.
  std::vector<std::pair<uint64_t, const std::shared_ptr<GameObject>*>> order;
  order.reserve(byId_.size());
  for (const auto& entry : byId_) order.emplace_back(entry.second->serial(), &entry.second);
  std::sort(order.begin(), order.end());
  Objects objects;
  objects.reserve(order.size());
  for (const auto& entry : order) objects.push_back(*entry.second);
  return objects;
}

std::vector<GameObject*> ObjectStore::tagged(std::string_view tag) const {
  std::vector<GameObject*> objects;
  if (const auto* withTag = findIn(byTag_, tag)) {
    for (const auto& entry : *withTag) objects.push_back(entry.second);
  }
  return objects;
}

void ObjectStore::indexTag(GameObject& object, std::string_view tag) {
  byTag_[std::string(tag)].emplace(object.id(), &object);
}

void ObjectStore::unindexTag(const GameObject& object, std::string_view tag) {
  const auto withTag = byTag_.find(tag);
  if (withTag == byTag_.end()) return;
  withTag->second.erase(object.id());
  if (withTag->second.empty()) byTag_.erase(withTag);
}

std::shared_ptr<const ObjectStore::Changes> ObjectStore::trackChanges() {
  std::erase_if(trackers_, [](const auto& tracker) { return tracker.expired(); });
  auto changes = std::make_shared<Changes>();
  trackers_.push_back(changes);
  return changes;
}

template <class Visit>
void ObjectStore::forEachTracker(Visit visit) {
  for (const auto& tracker : trackers_) {
    if (const auto changes = tracker.lock()) visit(*changes);
  }
}

GameObject& ObjectStore::create(std::string id) {
  if (id.empty()) throw ScriptError("an object needs an id");
  checkRoom(byId_.size(), "objects");
  auto object = std::make_shared<GameObject>(world_, std::move(id), world_.nextSerial());
  if (!byId_.try_emplace(object->id(), object).second)
    throw ScriptError("there is already an object '" + object->id() + "'");
  forEachTracker([&](Changes& changes) { changes.made.emplace(object->serial(), object); });
  return *object;
}

Component& ObjectStore::ensure(GameObject& object, const ComponentType& type, std::string_view name) {
  if (Component* existing = object.find(name)) return *existing;
  if (const ComponentType* needed = findComponentType(type.needs)) ensure(object, *needed, needed->name);
  const auto component = type.make != nullptr ? type.make() : std::make_shared<Component>();
  adopt(object, component, type, name);
  if (name != type.name) component->set("script", world_.game().scriptOfKind(name));
  return *component;
}

void ObjectStore::adopt(GameObject& object, std::shared_ptr<Component> component, const ComponentType& type,
                        std::string_view name) {
  component->object_ = &object;
  component->type_ = &type;
  component->name_ = name;
  component->serial_ = world_.nextSerial();
  if (type.name == Transform::typeName) {
    object.transform_ = static_cast<Transform*>(component.get());
    for (const GameObject* child : object.children()) {
      if (child->transform_ != nullptr) child->transform_->forgetPlacement();
    }
  } else if (type.make != nullptr) {
    updating_.push_back(component);
    unannounced_.push_back(component);
  }
  object.components_.push_back(std::move(component));
  forEachTracker([&](Changes& changes) {
    if (!changes.made.contains(object.serial())) changes.altered.emplace(object.serial(), share(object));
  });
}

std::vector<std::shared_ptr<Component>> ObjectStore::announce() {
  auto fresh = std::exchange(unannounced_, {});
  for (const auto& component : fresh) {
    if (component->alive()) guarded(*component, "loading", [&] { component->loaded(); });
  }
  return fresh;
}

void ObjectStore::build(const Blueprint& blueprint, const std::vector<GameObject*>& objects,
                        const std::vector<std::string>& parents) {
  for (const Blueprint::Block& block : blueprint.blocks) {
    if (objects[block.object] == nullptr) continue;
    Component& component = ensure(*objects[block.object], *block.type, block.name);
    for (const auto& [property, value] : block.values) component.set(property, value);
    if (!block.declared.empty()) static_cast<Script&>(component).addRecords(block.declared);
  }
  // Set parents in a second pass, because a child may come before its parent in the file.
  for (size_t i = 0; i < objects.size(); ++i) {
    if (objects[i] == nullptr) continue;
    const Blueprint::Object& plan = blueprint.objects[i];
    objects[i]->persistent = plan.persistent;
    objects[i]->prefab = plan.prefab;
    for (const std::string& tag : plan.tags) objects[i]->addTag(tag);
    if (!parents[i].empty()) objects[i]->setParent(find(parents[i]), GameObject::Keep::localPose);
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    if (objects[i] != nullptr && !blueprint.objects[i].active) objects[i]->setActive(false);
  }
}

void ObjectStore::addScene(const Blueprint& scene) {
  std::unordered_set<std::string_view> dropped;
  for (const Blueprint::Object& plan : scene.objects) {
    if (find(plan.id) != nullptr) dropped.insert(plan.id);
  }
  addDescendants(scene, dropped);

  byId_.reserve(byId_.size() + scene.objects.size());
  std::vector<GameObject*> objects;
  std::vector<std::string> parents;
  for (const Blueprint::Object& plan : scene.objects) {
    objects.push_back(dropped.contains(plan.id) ? nullptr : &create(plan.id));
    parents.push_back(plan.parent);
  }
  build(scene, objects, parents);
}

std::shared_ptr<GameObject> ObjectStore::addInstance(const Blueprint& prefab, const std::string& path,
                                                     const std::string& id) {
  const auto taken = [&](const Blueprint::Object& plan) {
    return find(instanceId(prefab, id, plan.id)) != nullptr;
  };
  if (id.empty() || std::any_of(prefab.objects.begin(), prefab.objects.end(), taken)) return nullptr;
  checkRoom(byId_.size() + prefab.objects.size() - 1, "objects");
  for (const std::string& warning : prefab.warnings) world_.warn(warning);
  std::vector<GameObject*> objects;
  std::vector<std::string> parents;
  for (const Blueprint::Object& plan : prefab.objects) {
    objects.push_back(&create(instanceId(prefab, id, plan.id)));
    parents.push_back(plan.id == prefab.root ? "" : instanceId(prefab, id, plan.parent));
  }
  build(prefab, objects, parents);
  auto root = byId_.at(id);
  root->prefab = path;
  return root;
}

template <class Body>
void ObjectStore::guarded(Component& component, const char* hook, Body body) {
  try {
    body();
  } catch (const std::exception& error) {
    component.enabled_ = false;
    const std::string& id = component.alive() ? component.object().id() : component.objectId_;
    world_.reportError({error.what()}, fmt::format("in {} of the {} of '{}'", hook, component.name(), id));
  }
}

void ObjectStore::remove(Objects objects) {
  std::erase_if(objects, [](const auto& object) { return std::exchange(object->leaving_, true); });
  for (const auto& object : objects) {
    // Iterate by index, because a `shutdown` may attach another component.
    for (size_t i = 0; i < object->components_.size(); ++i) {
      shutDown(*std::shared_ptr(object->components_[i]));
    }
  }

  // Each child that stays is moved once, straight to the nearest ancestor that stays. Moving it up one level
  // for each object that is erased would be quadratic in a deep hierarchy.
  std::unordered_map<const GameObject*, size_t> position;
  const auto moveUpFrom = [&](GameObject& top) {
    for (std::vector<GameObject*> pending{&top}; !pending.empty();) {
      const std::vector<GameObject*> children = pending.back()->children();
      pending.pop_back();
      const auto first = static_cast<std::ptrdiff_t>(pending.size());
      for (GameObject* child : children) {
        if (!child->leaving_) child->moveUnder(top.parent_, GameObject::Keep::worldPose);
        if (position.contains(child)) pending.push_back(child);
      }
      std::sort(pending.begin() + first, pending.end(),
                [&](const GameObject* a, const GameObject* b) { return position.at(a) < position.at(b); });
    }
  };
  for (size_t i = 0; i < objects.size(); ++i) {
    if (!objects[i]->children_.empty()) position.emplace(objects[i].get(), i);
  }
  for (auto object = objects.rbegin(); object != objects.rend(); ++object) {
    if (!(*object)->children_.empty() && !position.contains((*object)->parent_)) moveUpFrom(**object);
  }
  for (auto object = objects.rbegin(); object != objects.rend(); ++object) erase(**object);
  if (!objects.empty()) world_.objectsRemoved();
}

void ObjectStore::shutDown(Component& component) {
  if (std::exchange(component.started_, false)) guarded(component, "shutdown", [&] { component.shutdown(); });
}

void ObjectStore::retire(Component& component) {
  component.release();
  component.objectId_ = component.object().id();
  component.retire();
}

void ObjectStore::detach(Component& component) {
  const auto kept = share(component);
  shutDown(component);
  if (!component.alive()) return;
  GameObject& object = component.object();
  retire(component);
  if (object.transform_ == &component) object.transform_ = nullptr;
  std::erase(object.components_, kept);
}

void ObjectStore::flushDespawns() {
  if (!despawning_.empty()) remove(std::exchange(despawning_, {}));
}

void ObjectStore::erase(GameObject& object) {
  for (const auto& component : object.components_) retire(*component);
  // The remaining children are being removed too, so they are not moved to a parent that is also leaving.
  GameObject* heir = object.parent_ != nullptr && object.parent_->leaving_ ? nullptr : object.parent_;
  for (GameObject* child : std::vector(object.children()))
    child->moveUnder(heir, GameObject::Keep::localPose);
  object.components_.clear();
  object.transform_ = nullptr;
  object.moveUnder(nullptr, GameObject::Keep::localPose);
  for (const std::string& tag : object.tags_) unindexTag(object, tag);
  forEachTracker([&](Changes& changes) {
    if (changes.made.erase(object.serial()) == 0) changes.altered.emplace(object.serial(), share(object));
  });
  object.retire();
  byId_.erase(byId_.find(object.id()));
}

void ObjectStore::despawn(GameObject& object) {
  checkRoom(despawning_.size(), "queued despawns");
  despawning_.push_back(share(object));
  object.despawning_ = true;
}

bool ObjectStore::despawnById(std::string_view id) {
  GameObject* object = find(id);
  if (object == nullptr || object->despawning_) return false;
  despawn(*object);
  return true;
}

void ObjectStore::discard() {
  for (const auto& entry : byId_) {
    for (const auto& component : entry.second->components_) retire(*component);
    entry.second->components_.clear();
    entry.second->leaving_ = true;
    entry.second->retire();
  }
  forEachTracker([](Changes& changes) { changes = {}; });
  byTag_ = {};
  byId_ = {};
  updating_ = {};
  unannounced_ = {};
  despawning_ = {};
}

void ObjectStore::start(Component& component) {
  guarded(component, "init", [&] { component.start(); });
}

void ObjectStore::update(double dt) {
  flushDespawns();
  std::erase_if(updating_, [](const auto& component) { return !component->alive(); });
  // Iterate by index, so that a component that is spawned during the loop updates in this same frame.
  for (size_t i = 0; i < updating_.size(); ++i) {
    Component& component = *updating_[i];
    if (!component.running()) continue;
    if (!component.started_) start(component);
    if (component.alive() && component.enabled_) guarded(component, "update", [&] { component.update(dt); });
  }
}

}  // namespace testd::engine

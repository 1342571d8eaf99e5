#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "player_agent/engine/components/component.h"

namespace testd::engine {

class Transform;

/// A named node of a world's hierarchy, with its components. Its world's ObjectStore makes and removes it.
class GameObject final : public Exposed {
 public:
  GameObject(World& world, std::string id, uint64_t serial)
      : world_(world), id_(std::move(id)), serial_(serial) {}

  [[nodiscard]] World& world() const { return world_; }
  [[nodiscard]] const std::string& id() const { return id_; }
  /// Its place in the creation order of all objects, components, jobs and events of its world.
  [[nodiscard]] uint64_t serial() const { return serial_; }

  [[nodiscard]] GameObject* parent() const { return parent_; }
  [[nodiscard]] const std::vector<GameObject*>& children() const;
  /// Returns this object and its descendants, each parent before its children.
  [[nodiscard]] std::vector<GameObject*> subtree();

  enum class Keep { localPose, worldPose };
  /// A null parent makes the object a root. Returns false and changes nothing if that would make a cycle.
  bool setParent(GameObject* parent, Keep keep);

  [[nodiscard]] bool activeSelf() const { return activeSelf_; }
  [[nodiscard]] bool activeInHierarchy() const { return activeInHierarchy_; }
  void setActive(bool active);

  [[nodiscard]] bool hasTag(std::string_view tag) const;
  void addTag(std::string_view tag);
  void removeTag(std::string_view tag);

  [[nodiscard]] const std::vector<std::shared_ptr<Component>>& components() const { return components_; }
  [[nodiscard]] Transform* transform() const { return transform_; }
  /// Finds a component by its name on this object.
  [[nodiscard]] Component* find(std::string_view name) const;
  /// Finds the first component of that type. The script type matches scripts of every kind.
  [[nodiscard]] Component* find(const ComponentType& type) const;
  template <class T>
  [[nodiscard]] T* find() const {
    for (const auto& component : components_) {
      if (auto* found = dynamic_cast<T*>(component.get())) return found;
    }
    return nullptr;
  }

  /// Whether the object and its subtree survive a scene switch.
  bool persistent = false;
  /// The prefab that it is an instance of.
  std::string prefab;

  [[nodiscard]] bool hasAliases() const override { return true; }
  [[nodiscard]] std::string_view luaType() const override { return "GameObject"; }
  [[nodiscard]] std::string deadText() const override { return "handle is dead (GameObject '" + id_ + "')"; }

 private:
  friend class ObjectStore;
  [[nodiscard]] bool isAncestorOf(const GameObject& other) const;
  /// Does the work of `setParent`, for a caller who knows that it makes no cycle.
  void moveUnder(GameObject* parent, Keep keep);
  void closeGaps() const;
  void refreshActive();

  World& world_;
  const std::string id_;
  const uint64_t serial_;
  GameObject* parent_ = nullptr;
  /// A removed child is replaced by null, so that its siblings need not move. `children` closes the gaps.
  mutable std::vector<GameObject*> children_;
  mutable size_t gaps_ = 0;
  mutable size_t indexInParent_ = 0;
  std::set<std::string, std::less<>> tags_;
  std::vector<std::shared_ptr<Component>> components_;
  Transform* transform_ = nullptr;
  bool activeSelf_ = true;
  bool activeInHierarchy_ = true;
  bool despawning_ = false;
  /// Whether its removal has begun.
  bool leaving_ = false;
};

}  // namespace testd::engine

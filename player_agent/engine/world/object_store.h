#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "player_agent/engine/world/game_object.h"
#include "proto/base/string_map.h"

namespace testd::engine {

struct Blueprint;

/// A world's objects and their components.
///
/// Creating, updating and removing objects all run scripts, which may remove any object. So hold a shared_ptr
/// across such a call, and check `alive` afterwards.
class ObjectStore {
 public:
  using Objects = std::vector<std::shared_ptr<GameObject>>;

  explicit ObjectStore(World& world) : world_(world) {}

  [[nodiscard]] GameObject* find(std::string_view id) const;
  /// Returns all objects in the order in which they were created.
  [[nodiscard]] Objects all() const;
  /// Visits all objects in no particular order. `visit` must not run a script.
  template <class Visit>
  void forEach(Visit visit) const {
    for (const auto& entry : byId_) visit(*entry.second);
  }
  /// Returns the objects with that tag, including inactive ones, sorted by id.
  [[nodiscard]] std::vector<GameObject*> tagged(std::string_view tag) const;
  [[nodiscard]] size_t size() const { return byId_.size(); }

  /// The changes to a world's objects since `trackChanges` was called. Both maps are keyed by serial.
  struct Changes {
    /// The newer objects that are still there.
    std::map<uint64_t, std::shared_ptr<GameObject>> made;
    /// The older objects that have been removed, or have been given a component.
    std::map<uint64_t, std::shared_ptr<GameObject>> altered;
  };
  /// Keeps the result up to date from now on, for as long as the caller holds it.
  [[nodiscard]] std::shared_ptr<const Changes> trackChanges();

  /// Throws ScriptError if the id is empty or taken, or the world is full.
  GameObject& create(std::string id);

  /// Returns the component of this name on `object`. If there is none, this adds it, after any type that it
  /// needs. Call `announce` once the properties of new components are set.
  Component& ensure(GameObject& object, const ComponentType& type, std::string_view name);
  /// Adds a component that the caller has made.
  void adopt(GameObject& object, std::shared_ptr<Component> component, const ComponentType& type,
             std::string_view name);
  /// Calls `loaded` on every new component, and returns those components.
  std::vector<std::shared_ptr<Component>> announce();

  /// Adds a scene's objects, except those whose id is taken and their subtrees. Call `announce` next.
  void addScene(const Blueprint& scene);
  /// Adds a prefab instance with the root `id`, or returns null if an id is taken. Call `announce` next.
  std::shared_ptr<GameObject> addInstance(const Blueprint& prefab, const std::string& path,
                                          const std::string& id);

  /// Shuts down the components of all these objects before removing any, so that a `shutdown` still finds the
  /// other objects. Children that are not removed move up to the nearest remaining ancestor.
  void remove(Objects objects);
  /// Queues the object for removal at the start of the next update.
  void despawn(GameObject& object);
  /// Like `despawn`. Returns false if there is no such object, or it is already queued.
  bool despawnById(std::string_view id);
  /// Removes the objects that `despawn` has queued.
  void flushDespawns();
  /// Shuts one component down, and removes it.
  void detach(Component& component);
  /// Removes everything, and runs no script.
  void discard();

  /// Runs step 3 of World::tick: despawns, and then the components' updates.
  void update(double dt);

  /// Runs a component's `init` now, unless it has started.
  void start(Component& component);

 private:
  friend class GameObject;

  void indexTag(GameObject& object, std::string_view tag);
  void unindexTag(const GameObject& object, std::string_view tag);
  template <class Visit>
  void forEachTracker(Visit visit);
  void build(const Blueprint& blueprint, const std::vector<GameObject*>& objects,
             const std::vector<std::string>& parents);
  void shutDown(Component& component);
  static void retire(Component& component);
  void erase(GameObject& object);
  /// Runs `body`. An exception is reported as an error of `component`, and disables the component.
  template <class Body>
  void guarded(Component& component, const char* hook, Body body);

  World& world_;
  /// Each key points into its object's own id.
  std::unordered_map<std::string_view, std::shared_ptr<GameObject>> byId_;
  /// The objects that have each tag, by id.
  NameMap<std::map<std::string_view, GameObject*>> byTag_;
  std::vector<std::weak_ptr<Changes>> trackers_;
  /// The components in update order. Removed ones stay in the list until the next update.
  std::vector<std::shared_ptr<Component>> updating_;
  std::vector<std::shared_ptr<Component>> unannounced_;
  Objects despawning_;
};

/// Returns a shared_ptr to an object that is already owned by one.
template <class T>
std::shared_ptr<T> share(T& exposed) {
  return std::static_pointer_cast<T>(exposed.shared_from_this());
}

}  // namespace testd::engine

#pragma once

#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "player_agent/engine/formats/scene_file.h"
#include "player_agent/engine/formats/value.h"

namespace testd::engine {

class GameData;
struct ComponentType;

/// A scene or a prefab with every name resolved, every value parsed and every prefab instance expanded. All
/// errors in the file have been found by now, so building a world from a blueprint only copies data.
struct Blueprint {
  struct Object {
    std::string id;
    std::string parent;
    bool active = true;
    bool persistent = false;
    std::vector<std::string> tags;
    std::string prefab;
  };

  /// Adds a component to an object unless it has one of that name, and then sets properties on it.
  struct Block {
    size_t object = 0;
    const ComponentType* type = nullptr;
    /// The name of the type, or of the script kind.
    std::string name;
    std::vector<std::pair<std::string, Value>> values;
    /// For a script: unparsed values for the properties that it may declare when it loads.
    std::vector<PropertyRecord> declared;
  };

  std::vector<Object> objects;
  /// In the order in which components are made, which is the order in which they update.
  std::vector<Block> blocks;
  /// The id of a prefab's root.
  std::string root;
  /// Prefabs that were not found, and properties that could not be read.
  std::vector<std::string> warnings;

  [[nodiscard]] bool hasBody() const;
};

/// Returns the id that the prefab's object `local` has in an instance. An empty `local` means the root.
std::string instanceId(const Blueprint& prefab, const std::string& instance, const std::string& local);

/// Adds the ids of all descendants of the objects in `ids`. A prefab's root is never a descendant.
void addDescendants(const Blueprint& blueprint, std::unordered_set<std::string_view>& ids);

/// Throws InputError with the file, the line and the cause.
Blueprint makeBlueprint(GameData& game, const SceneFile& file);

}  // namespace testd::engine

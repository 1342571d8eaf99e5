#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/world/world.h"

/// What a test does to a world by hand, from Lua or from C++. The world has begun play, so whatever is added
/// has started by the time the call returns. Each throws ScriptError to refuse; a script's own error goes to
/// the runtime's observer, as in any frame.
namespace testd::engine::hands {

/// Small, and exact in binary.
inline constexpr double defaultTick = 1.0 / 512;

/// One whole frame. `seconds` is clamped to 0.0001..10, and NaN is refused.
void tick(World& world, double seconds);

/// Loads a scene into an empty world. Throws InputError.
void load(World& world, const std::string& scene);

struct Spawn {
  std::string prefab;
  std::string parent;
  std::optional<Vec3> position;
  std::optional<Quat> orientation;
  std::optional<Vec3> scale;
  std::vector<std::string> tags;
};

/// An object with a transform, or an instance of a prefab.
std::shared_ptr<GameObject> spawn(World& world, const std::string& id, const Spawn& options);

/// Properties to set on a component that is being attached.
struct Settings {
  std::vector<std::string> names;
  /// The value for a name, as that kind; nothing if it is of another.
  std::function<std::optional<Value>(const std::string& name, Kind kind)> valueOf;
};

/// `what` is a script kind, a built-in type by its name or short name, or the path of a script. A built-in
/// that the object has already is changed, and anything else twice is refused. After a refusal the object
/// has no new script.
std::shared_ptr<Component> attach(GameObject& object, std::string_view what, const Settings& settings);

/// Attaches a component that is written in C++.
void attachNative(GameObject& object, const std::shared_ptr<Component>& component, std::string_view name);

/// Runs each `shutdown` in the object's subtree, and removes it.
void destroy(GameObject& object);

}  // namespace testd::engine::hands

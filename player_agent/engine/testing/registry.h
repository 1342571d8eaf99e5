#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "player_agent/engine/testing/hands.h"
#include "proto/results/settings.h"

/// Test worlds for C++ tests, with any framework. docs/worlds.md has an example. Use it from one thread.
namespace testd::engine {

class Script;
class WorldRegistry;

/// A script, or a C++ component, raised while a test was moving its world. For a script, the text starts with
/// its file and line.
class ScriptFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A script that a test has attached. Each method throws ScriptFailure, also once the script is gone.
class ScriptHandle {
 public:
  explicit ScriptHandle(std::shared_ptr<Script> script) : script_(std::move(script)) {}

  /// Calls one of the script's functions with its `self`. A result other than a number, a boolean, a string
  /// or a Vector3 is given as nothing.
  std::optional<Value> call(const std::string& function, const std::vector<Value>& arguments = {});

  /// A field of its `self`, the same way.
  [[nodiscard]] std::optional<Value> field(const std::string& name) const;
  [[nodiscard]] double number(const std::string& name) const;

 private:
  [[nodiscard]] Script& running() const;

  std::shared_ptr<Script> script_;
};

/// Move-only. Its end destroys a private world, and leaves the shared one alone. What runs a script throws
/// ScriptFailure if that raises, and a refusal throws ScriptError.
class WorldHandle {
 public:
  using Properties = std::map<std::string, Value>;

  WorldHandle() = default;
  WorldHandle(WorldHandle&& other) noexcept = default;
  WorldHandle& operator=(WorldHandle&& other) noexcept;
  /// A `shutdown` that raises here is thrown by the registry's next call; use `destroy` to have it at once.
  ~WorldHandle() { letGo(); }

  /// Each throws ScriptError if there is no world.
  World* operator->() const { return &**this; }
  World& operator*() const;
  explicit operator bool() const { return world_ && world_->alive(); }

  /// One whole frame.
  void tick(double seconds = hands::defaultTick);

  /// The object is valid until it is destroyed, or its world is.
  GameObject& spawn(const std::string& id, const hands::Spawn& options = {});

  /// A built-in component.
  Component& attach(GameObject& object, std::string_view type, const Properties& properties = {});
  /// A script, by its kind or its path.
  ScriptHandle attachScript(GameObject& object, std::string_view script, const Properties& properties = {});

  /// A component of your own: derive from Component, and override `init`, `update` or `shutdown`.
  template <class T, class... Arguments>
  requires std::is_base_of_v<Component, T> T& attach(GameObject& object, Arguments&&... arguments) {
    const auto component = std::make_shared<T>(std::forward<Arguments>(arguments)...);
    hands::attachNative(object, component, typeid(T).name());
    settle();
    return *component;
  }

  void destroy(GameObject& object);
  /// Ends the handle now.
  void destroy();

  /// A target is an action, a direction of one, or a key.
  void press(std::string_view target);
  void release(std::string_view target);

 private:
  friend class WorldRegistry;
  struct Engine;

  WorldHandle(std::shared_ptr<Engine> engine, std::shared_ptr<World> world, bool owns);
  void letGo() noexcept;
  void settle();

  std::shared_ptr<Engine> engine_;
  std::shared_ptr<World> world_;
  bool owns_ = false;
};

/// Makes worlds for one project. A handle may outlive it.
class WorldRegistry {
 public:
  /// With no project, worlds have the built-in components and your own. Throws InputError.
  explicit WorldRegistry(const std::filesystem::path& project = {}, const RunSettings& settings = {});

  /// Throws ScriptError if the name is in use, or the scene does not load.
  WorldHandle privateWorld(const std::string& name = "", const std::string& scene = "");
  /// Made on first use.
  WorldHandle sharedWorld();

  /// Call these around each test. `endTest` destroys the private worlds made since `beginTest`, puts the
  /// shared one back, and returns a warning for each thing that the test had left there.
  void beginTest();
  std::vector<std::string> endTest();

  /// What scripts have printed since the last call.
  std::string takeOutput();

 private:
  std::shared_ptr<WorldHandle::Engine> engine_;
};

}  // namespace testd::engine

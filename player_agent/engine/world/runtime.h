#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/agent/host.h"
#include "player_agent/engine/binding/exposed.h"

namespace testd::engine {

class GameData;
class TestWorlds;

/// The owner of a piece of Lua code: one script instance with its libraries, or the test. Tasks, timers and
/// subscriptions end with the scope that created them.
struct Scope final : Exposed {
  /// Creates the test's scope.
  Scope() = default;
  explicit Scope(World& home);

  [[nodiscard]] std::string_view luaType() const override { return "Scope"; }
  [[nodiscard]] bool keepsHandle() const override { return false; }

  bool isTest = true;
  /// A script's globals bind to this world.
  std::weak_ptr<World> world;
  bool ended = false;
};

struct Caller {
  World& world;
  std::shared_ptr<Scope> scope;
};

struct Binding;

/// Sees each call that Lua makes to the engine.
class CallWatcher {
 public:
  virtual ~CallWatcher() = default;
  /// The arguments are on the stack.
  virtual void called(lua_State* lua, const Binding& binding) = 0;
  virtual void raised(const Binding& binding, std::string_view message) = 0;
};

/// The engine inside one Lua state: its worlds, and which of them each piece of Lua code belongs to.
///
/// All worlds share one set of API tables, so that one stub is seen by every script. A binding finds its
/// world from the environment of the Lua function that called it.
class Runtime {
 public:
  /// Installs the API. All three arguments must outlive the runtime. The project's main scene is loaded into
  /// the first world, without a tick, when something first accesses that world.
  Runtime(GameData& game, Sandbox& sandbox, StageObserver& observer);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  /// The destructor runs no script.
  ~Runtime();

  static Runtime& of(lua_State* lua) { return *static_cast<Runtime*>(Sandbox::of(lua).hostData); }

  [[nodiscard]] GameData& game() const { return game_; }
  [[nodiscard]] Sandbox& sandbox() const { return sandbox_; }
  [[nodiscard]] lua_State* lua() const { return sandbox_.lua(); }
  [[nodiscard]] StageObserver& observer() const { return observer_; }

  /// The first is the main world. The rest are test worlds, oldest first.
  [[nodiscard]] const std::vector<std::shared_ptr<World>>& worlds() const { return worlds_; }
  [[nodiscard]] World& mainWorld() const { return *worlds_.front(); }
  /// Plays `scene` in the main world, in place of the main scene. Throws InputError.
  void play(const std::string& scene);

  /// Empties the main world's `shared`, and removes the globals that scripts have put in _G.
  void forgetGlobals();
  /// Creates an empty world.
  std::shared_ptr<World> makeWorld(std::string name);
  /// Shuts down the world's scripts and destroys it. Throws ScriptError if it is running one of them.
  void destroyWorld(World& world);

  /// The world that the test's globals refer to: the playing one, or else the last passed to `bindTest`.
  World& testsWorld();
  /// Like `testsWorld`, but it does not trigger loading the main scene.
  [[nodiscard]] World& boundWorld() const { return *testsWorld_; }
  void bindTest(World& world);

  [[nodiscard]] TestWorlds& testWorlds() const { return *testWorlds_; }

  /// Pushes a new environment that belongs to `scope`.
  void pushEnvironment(const std::shared_ptr<Scope>& scope);
  [[nodiscard]] const std::shared_ptr<Scope>& testScope() const { return testScope_; }

  /// These identify the caller of the running native function. The first two throw if its world is gone.
  Caller caller(lua_State* lua);
  World& callersWorld(lua_State* lua);
  std::shared_ptr<Scope> callersScope(lua_State* lua);
  /// Pushes the caller's environment, or the global table if none is found.
  void pushCallersEnvironment(lua_State* lua);

  /// Marks a world as running the code of `scope` while this object exists.
  class Entry {
   public:
    Entry(World& world, std::shared_ptr<Scope> scope);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

   private:
    World& world_;
    std::shared_ptr<Scope> outer_;
  };

  /// Sandbox::call, on behalf of `scope`.
  [[nodiscard]] std::optional<Raised> call(World& world, std::shared_ptr<Scope> scope, int arguments,
                                           int results);

  /// Whether transforms cache their world placements, so that reading one does not cost the depth of the
  /// hierarchy. It is off for tests written in C++, which may assign to Transform::local directly.
  bool cachesPlacements = false;
  /// If this is set, it must outlive the runtime.
  CallWatcher* watcher = nullptr;
  /// The libraries being loaded, outermost first.
  std::vector<std::string> requiring;
  /// A weak-keyed map from each library's table to its path, and a function to call with each new one.
  Ref libraryPaths;
  Ref onLibraryLoaded;

 private:
  static int onSharedTouched(lua_State* lua);
  void loadMainSceneIfDue();
  void stopWatchingShared();
  /// Pushes the nearest script or test environment on the call stack and returns its scope, or returns null.
  Scope* findEnvironment(lua_State* lua);

  GameData& game_;
  Sandbox& sandbox_;
  StageObserver& observer_;
  std::vector<std::shared_ptr<World>> worlds_;
  std::unique_ptr<TestWorlds> testWorlds_;
  /// Each environment's scope, with weak keys.
  Ref scopes_;
  const std::shared_ptr<Scope> testScope_ = std::make_shared<Scope>();
  /// The scope that the engine last called into.
  std::shared_ptr<Scope> entered_ = testScope_;
  World* testsWorld_ = nullptr;
  bool mainSceneDue_ = false;
  bool hadTestWorlds_ = false;
};

}  // namespace testd::engine

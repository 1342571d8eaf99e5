#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/world/events.h"
#include "player_agent/engine/world/object_store.h"
#include "player_agent/engine/world/tasks.h"
#include "player_agent/engine/world/tween.h"
#include "player_agent/engine/world/variables.h"

namespace testd {
struct Preset;
struct TraceFrame;
}  // namespace testd

namespace testd::engine {

class ActionMap;
class Devices;
class GameData;
class Physics;
class Runtime;
struct Contact;

/// A part of a world that only some games use, such as its GUI or its music. World::system makes it when it
/// is first asked for; one that is never asked for costs nothing.
class System : public Singleton {
 public:
  using Singleton::Singleton;

  /// Before step 1, where pointer input lands.
  virtual void beginFrame() {}
  /// Step 9, in the order in which systems were made. `delta` is not stretched by the time scale.
  virtual void present(double /*delta*/) {}
  /// A key has gone down.
  virtual void keyPressed(int /*code*/) {}
  /// Objects have been removed, and the engine holds nothing of their scripts any more.
  virtual void objectsRemoved() {}
  /// The world is ending: let go of Lua's values, and retire whatever else has handles.
  virtual void release() {}

  [[nodiscard]] std::string_view luaType() const override { return "System"; }
};

/// Everything that a game can change. Nothing in one world reaches another, and none moves unless ticked.
class World final : public Exposed {
 public:
  /// Orkige's frame under --run-tests, as 32 bits have it.
  static constexpr double frameSeconds = 1.0F / 60.0F;

  World(Runtime& runtime, std::string worldName);
  ~World() override;

  /// One whole frame of `delta` seconds. Throws ScriptError if the world is already running a script.
  void tick(double delta);

  /// Replaces every object with a scene's, and returns their components, of which none has started. Throws
  /// InputError, and then nothing has changed.
  std::vector<std::shared_ptr<Component>> load(const std::string& scene);
  /// Has the scene switched in step 8, and with it the level's index. A frame's first request wins.
  void requestScene(std::string path, std::optional<int> levelIndex = std::nullopt);
  void cancelSceneRequest() { request_.reset(); }

  /// Throws ScriptError for a level that the project does not have.
  void apply(const Preset& preset);

  /// Runs every script's `shutdown`, and removes the objects.
  void shutDown();
  /// Lets go of everything without running a script, and retires.
  void discard();

  [[nodiscard]] Runtime& runtime() const { return runtime_; }
  [[nodiscard]] GameData& game() const;
  ObjectStore& objects() { return objects_; }
  Devices& devices();
  ActionMap& actions();
  Physics& physics();

  template <class T>
  T& system() {
    if (T* existing = findSystem<T>()) return *existing;
    auto made = std::make_shared<T>(*this);
    systems_.push_back(made);
    return *made;
  }
  /// Null if nothing has asked for it yet.
  template <class T>
  [[nodiscard]] T* findSystem() const {
    for (const auto& each : systems_) {
      if (auto* found = dynamic_cast<T*>(each.get())) return found;
    }
    return nullptr;
  }

  /// Ticks so far, and the game time in them.
  [[nodiscard]] uint64_t frame() const { return frame_; }
  [[nodiscard]] double time() const { return time_; }
  /// It is in a tick, or one of its scripts is running.
  [[nodiscard]] bool busy() const { return entries_ > 0; }
  uint64_t nextSerial() { return ++serial_; }

  /// Calls the function under `arguments` on the stack for a job. False, with no results, if it raised.
  bool callBack(const Job& job, int arguments, int results, std::string_view context);
  /// A script's error, which the live test answers for.
  void reportError(const Raised& error, std::string_view context);
  void warn(std::string message);
  /// Adds an event to the journal, if there is one.
  void note(std::string_view event, std::string_view detail = "");
  /// For Devices.
  void keyPressed(int code);
  /// For ObjectStore.
  void objectsRemoved();

  const std::string name;
  /// It is the world of a play-mode test, whose body runs in step 4.
  bool playing = false;
  /// Orkige steps physics only in a world that had a body when its scene was loaded.
  bool stepsPhysics = true;
  double timeScale = 1;
  std::string gameState;
  int level = 0;
  /// While it is traced, gets the contacts and events.
  TraceFrame* journal = nullptr;
  Ref shared;
  Cvars cvars;
  NameMap<Saved> saved;
  Events events{*this};
  JobList<ScriptTask> tasks{"tasks"};
  JobList<Timer> timers{"timers"};
  JobList<Tween> tweens{"tweens"};

  [[nodiscard]] std::string_view luaType() const override { return "TestWorld"; }
  [[nodiscard]] std::string deadText() const override {
    return "the world '" + name + "' has been destroyed";
  }

 private:
  friend class Runtime;

  struct SceneRequest {
    std::string path;
    std::optional<int> level;
    /// "file:line: " of the script that asked.
    std::string where;
  };

  template <class Visit>
  void forEachSystem(Visit visit) {
    // By index, since one system may bring in another.
    for (size_t i = 0; i < systems_.size(); ++i) visit(*systems_[i]);
  }

  [[nodiscard]] bool journalHasRoom() const;
  void stepPhysics(double dt);
  void deliver(const Contact& contact);
  void switchScene();
  std::vector<std::shared_ptr<Component>> replaceObjects(const std::string& scene, bool keepPersistent);
  void cancelJobs();

  Runtime& runtime_;
  ObjectStore objects_{*this};
  std::shared_ptr<Devices> devices_;
  std::shared_ptr<ActionMap> actions_;
  std::shared_ptr<Physics> physics_;
  std::vector<std::shared_ptr<System>> systems_;
  std::optional<SceneRequest> request_;
  uint64_t frame_ = 0;
  double time_ = 0;
  uint64_t serial_ = 0;
  int entries_ = 0;
};

}  // namespace testd::engine

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "player_agent/engine/world/events.h"
#include "player_agent/engine/world/object_store.h"
#include "player_agent/engine/world/outcomes.h"
#include "player_agent/engine/world/pointing.h"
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

/// A part of a world that only some games use, such as its GUI or its music. World::system creates it on
/// first use, so an unused one costs nothing.
class System : public Singleton {
 public:
  using Singleton::Singleton;

  /// Called at the start of step 1 of World::tick, to deliver pointer input.
  virtual void beginFrame() {}
  /// Called in step 2 of World::tick, to call back the requests that have their answers.
  virtual void deliverAnswers() {}
  /// While this is true, the world stands still but for `deliverAnswers`.
  [[nodiscard]] virtual bool suspendsWorld() const { return false; }
  virtual void screenChanged() {}
  /// Called in step 9 of World::tick, oldest system first. `delta` ignores the time scale.
  virtual void present(double /*delta*/) {}
  /// Called when a key goes down.
  virtual void keyPressed(int /*code*/) {}
  /// Called for each event of the mouse or of a finger, and for typed text.
  virtual void pointed(Phase /*phase*/, Vec2 /*point*/) {}
  virtual void typed(std::string_view /*text*/) {}
  /// Called after objects have been removed, when the engine no longer references their scripts.
  virtual void objectsRemoved() {}
  /// Called when the world ends. It must release its Lua values, and retire its parts that have handles.
  virtual void release() {}

  [[nodiscard]] std::string_view luaType() const override { return "System"; }
};

/// All the state that a game can change. Worlds are isolated from each other, and advance only when ticked.
class World final : public Exposed {
 public:
  /// The length of Orkige's frame under --run-tests, rounded to a 32-bit float as it is there.
  static constexpr double frameSeconds = 1.0F / 60.0F;

  World(Runtime& runtime, std::string worldName);
  ~World() override;

  /// Runs one whole frame of `delta` seconds. Throws ScriptError if the world is already running a script.
  void tick(double delta);

  /// Replaces all objects with a scene's, and returns their components, none of which has started. If it
  /// throws InputError, nothing has changed.
  std::vector<std::shared_ptr<Component>> load(const std::string& scene);
  /// Requests a switch of scene, and optionally of level, in step 8 of `tick`. A frame's first request wins.
  void requestScene(std::string path, std::optional<int> levelIndex = std::nullopt);
  void cancelSceneRequest() { request_.reset(); }

  /// Throws ScriptError for a level that the project does not have.
  void apply(const Preset& preset);
  void setScreen(StringMap options);
  /// Has the game quit in step 8 of `tick`, and start again at the scene that it first played.
  void requestRestart() { isRestartDue_ = true; }

  /// Runs every script's `shutdown`, and removes the objects.
  void shutDown();
  /// Releases everything without running a script, and retires the world.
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
  /// Returns null if the system has not been created yet.
  template <class T>
  [[nodiscard]] T* findSystem() const {
    for (const auto& each : systems_) {
      if (auto* found = dynamic_cast<T*>(each.get())) return found;
    }
    return nullptr;
  }

  /// The number of ticks so far, and their total game time.
  [[nodiscard]] uint64_t frame() const { return frame_; }
  [[nodiscard]] double time() const { return time_; }
  /// Whether the world is in a tick, or one of its scripts is running.
  [[nodiscard]] bool busy() const { return entries_ > 0; }
  uint64_t nextSerial() { return ++serial_; }

  /// Calls a job's function, which is below `arguments` values on the stack. Reports an error and returns
  /// false, with no results, if it raises.
  bool callBack(const Job& job, int arguments, int results, std::string_view context);
  /// Reports a script's error, which counts against the running test.
  void reportError(const Raised& error, std::string_view context);
  void warn(std::string message);
  /// Adds an event to the journal, if there is one.
  void note(std::string_view event, std::string_view detail = "");
  /// Presses or releases the key for `target`. See keyFor.
  void injectKey(std::string_view target, bool down);
  /// Devices calls these, to pass its events to the systems.
  void keyPressed(int code);
  void pointed(Phase phase, Vec2 point);
  void typed(std::string_view text);
  /// ObjectStore calls this after it has removed objects.
  void objectsRemoved();

  const std::string name;
  /// Whether this is the world of a play-mode test, whose body runs in step 4 of `tick`.
  bool playing = false;
  /// Orkige steps physics only in a world that had a body when its scene was loaded.
  bool stepsPhysics = true;
  /// Orkige starts its physics with the first scene that has a body. Until then it makes no body.
  bool hasPhysics = true;
  double timeScale = 1;
  std::string gameState;
  int level = 0;
  /// The scene that was loaded last, and the serial of the last thing that came with it.
  std::string scenePath;
  uint64_t sceneSerial = 0;
  /// While the world is traced, its contacts and events are added here.
  TraceFrame* journal = nullptr;
  Ref shared;
  Cvars cvars;
  NameMap<Saved> saved;
  /// What `saved` held when it was last written to disk.
  NameMap<Saved> flushed;
  /// See proto/results/screen.h. Change it with `setScreen`.
  StringMap screen;
  Outcomes outcomes;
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
    /// The "file:line: " of the script that requested the switch.
    std::string where;
  };

  template <class Visit>
  void forEachSystem(Visit visit) {
    // Iterate by index, because one system may create another.
    for (size_t i = 0; i < systems_.size(); ++i) visit(*systems_[i]);
  }

  [[nodiscard]] bool journalHasRoom() const;
  void stepPhysics(double dt);
  void deliver(const Contact& contact);
  void switchScene();
  void restart();
  void releaseSystems();
  std::vector<std::shared_ptr<Component>> replaceObjects(const std::string& scene, bool keepPersistent);
  void cancelJobs();

  Runtime& runtime_;
  ObjectStore objects_{*this};
  std::shared_ptr<Devices> devices_;
  std::shared_ptr<ActionMap> actions_;
  std::shared_ptr<Physics> physics_;
  std::vector<std::shared_ptr<System>> systems_;
  std::optional<SceneRequest> request_;
  std::string firstScene_;
  int firstLevel_ = 0;
  bool isRestartDue_ = false;
  uint64_t frame_ = 0;
  double time_ = 0;
  uint64_t serial_ = 0;
  int entries_ = 0;
};

}  // namespace testd::engine

#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "player_agent/lua/sandbox.h"
#include "proto/project/project.h"
#include "proto/results/settings.h"

/// The interfaces that an engine implements in order to run tests. docs/embedding.md is the tutorial.
///
/// - A Host is the engine. It outlives the Agent, and opens a Game for each run.
/// - A Game is one open project. It creates a Stage for each fresh Lua state (a Sandbox).
/// - A Stage serves either one play-mode test, which loads a scene and plays frames, or all of one file's
///   frameless tests, which play none. Some stages only load a file, to learn which tests it declares.
///
/// The agent owns each Game, Sandbox and Stage. All calls, in both directions, are made on the thread that
/// calls Agent::poll.
namespace testd {

/// The test options that set the game up. They must be in effect before any script's `init` runs.
struct Preset {
  NameMap<std::variant<double, bool, std::string>> save;
  StringMap cvars;
  std::optional<int> level;
  /// The options `window`, `scale`, `safeArea` and `language`, or their flags. See proto/results/screen.h.
  StringMap screen;
  /// The outcomes that the simulated store and ads are to give.
  StringMap simulate;

  [[nodiscard]] bool empty() const { return save.empty() && cvars.empty() && !level && !setsDevice(); }
  [[nodiscard]] bool setsDevice() const { return !screen.empty() || !simulate.empty(); }
};

struct TraceFrame;

/// A hash of the game's state that is cheap to compute.
struct Glance {
  /// The same state must give the same hash in every process, so it must not depend on addresses.
  uint64_t hash = 0;
  /// The number of objects and values that were hashed. The higher it is, the less often the agent asks.
  size_t cost = 0;
};

/// Lets the agent read the state of a playing scene between frames, for traces and the determinism check. No
/// method may change the game.
class Inspector {
 public:
  virtual ~Inspector() = default;

  /// Hashes the current state. The agent calls this in every play-mode test unless tracing is off, so it may
  /// leave out state that is expensive to read.
  virtual Glance glance() = 0;

  /// Returns the keys that are held down and the axes that are not at rest. The agent calls this once before
  /// the first frame, and after every frame.
  virtual const std::vector<std::string>& input() = 0;

  /// Fills in `frame` for a trace: all `objects` and `values`, the `actions`, and the `contacts` and `events`
  /// since the last call. In a traced test, the agent calls this once before the first frame and after every
  /// frame, except that it may skip the middle of a long rerun.
  virtual void describe(TraceFrame& frame) = 0;

  /// A faster `describe` for large scenes. Unless `frame.whole` is set, its maps get only what has changed
  /// since the last call, with an empty optional for each removal. If this returns false, as it does by
  /// default, the agent calls `describe` instead.
  virtual bool describeChanges(TraceFrame& /*frame*/) { return false; }
};

enum class ScopeKind { describe, test };

/// The callbacks through which a Stage reports to the agent, which implements them. Only `handMoved` throws.
class StageObserver {
 public:
  virtual ~StageObserver() = default;

  /// Runs the test's body until it next waits. Call this once in each frame of a playing scene, after the
  /// scripts' updates and before their tasks. `dt` is the frame's game time, in seconds.
  virtual void scriptPhase(float dt) = 0;

  /// Reports that a game script, task, timer or event handler raised an error. `context` says which one, for
  /// example "in update of 'Player'". An error that is not reported here fails no test.
  virtual void scriptError(const Raised& error, std::string_view context) = 0;

  /// Call this where the game would normally exit its process. The running test ends in an error.
  virtual void quit() = 0;

  /// Adds a `warning` record to the running test.
  virtual void warn(std::string message) = 0;

  /// Reports that a test has run game scripts manually, for example by ticking a world or spawning an object.
  /// `ticked` says whether a world advanced by a frame. Call this last in the native function that ran the
  /// scripts, because it throws if the test has failed as a result.
  virtual void handMoved(bool ticked) = 0;

  /// Call this before a test ticks a world, if Stage::inspector can show that world. The agent can then trace
  /// frameless tests, and measure their frames.
  virtual void aboutToTick() {}
};

/// The engine's side of one Lua state. To keep tests isolated, no state may carry over to the next Stage.
class Stage {
 public:
  virtual ~Stage() = default;

  /// Pushes the table that holds the test file's globals. Sandbox::pushEnvironment creates a plain one.
  virtual void pushTestEnvironment() = 0;

  /// Loads `scene` in place of all current objects. From then until `stop`, the engine must play one frame
  /// each time Agent::poll returns Poll::playing. The agent calls this at most once. If the scene cannot be
  /// loaded, throw an exception that says why; its text goes into the test's error.
  virtual void play(const std::string& scene) = 0;

  /// Stops the scene and shuts its scripts down. Errors that they raise still count against the test. The
  /// agent calls this after every `play`, even one that threw, and also if a play-mode test failed before
  /// `play`. If the test was cancelled or stopped, the sandbox no longer runs any script.
  virtual void stop() {}

  /// Shuts down the scripts that tests started outside a playing scene and that are still running, so that
  /// their errors count too. The agent calls this at most once, after the stage's last test or hook.
  virtual void shutDownScripts() {}

  /// Presses or releases a key, through the same code path as a real keyboard. `target` is an action
  /// ("jump"), a direction of an action ("move+x") or a key name. Throw ScriptError if it maps to no key.
  virtual void injectKey(std::string_view target, bool down) = 0;

  /// Applies a test's preset, which is never empty. For a play-mode test this comes before `play`. An
  /// exception makes the test an error. The default throws, which suits an engine that has no save data,
  /// cvars or levels.
  virtual void apply(const Preset& /*preset*/) {
    throw ScriptError("this player does not take the options save, cvars and level");
  }

  /// Whether `apply` honours `screen` and `simulate`. If not, a test that has either is an error.
  [[nodiscard]] virtual bool simulatesDevices() const { return false; }

  /// Scopes nest: the agent opens one for each describe that it enters, and inside those one for the test.
  /// `endScope` must release the keys pressed in the scope, and undo whatever else the engine ties to it.
  virtual void beginScope(ScopeKind /*kind*/) {}
  virtual void endScope() = 0;

  /// Adds the engine's own verbs, which tests call as `t.name(...)`, by setting functions in the table on top
  /// of the stack. Game scripts cannot see them.
  virtual void addVerbs() {}

  /// Returns an inspector that the stage owns. The agent calls this after `play` has returned, and around a
  /// tick that StageObserver::aboutToTick announced. If the result is null, tests have no traces and cannot
  /// be checked for determinism.
  virtual Inspector* inspector() { return nullptr; }
};

/// One project, open for one run. Keep data here that all stages can share, such as parsed scenes.
class Game {
 public:
  virtual ~Game() = default;

  /// Creates a stage, and installs the engine's Lua API in `sandbox`. Both arguments outlive the stage.
  virtual std::unique_ptr<Stage> makeStage(Sandbox& sandbox, StageObserver& observer) = 0;

  /// Returns the project's problems that do not stop the run. Each becomes one `warning` record.
  [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

struct EngineInfo {
  std::string name;
  std::string version;
  /// Only the headless engine sets this.
  bool hasJolt = false;
};

/// The engine itself. Pass one to the Agent, which calls it to open projects and to create Lua states.
class Host {
 public:
  virtual ~Host() = default;

  /// Returns the name and version that the player reports when it connects.
  [[nodiscard]] virtual EngineInfo engine() const = 0;

  /// Opens a project for a run. Both arguments outlive the Game. Throw InputError if the project cannot be
  /// played; the run then exits with code 2.
  virtual std::unique_ptr<Game> open(const Project& project, const RunSettings& settings) = 0;

  /// Creates a Lua state that uses `allocator` and has no library opened. The default calls lua_newstate. The
  /// agent takes ownership: it uses the state's extra space (lua_getextraspace), and closes the state.
  virtual lua_State* newState(Sandbox::Allocator allocator, void* allocatorData);
};

}  // namespace testd

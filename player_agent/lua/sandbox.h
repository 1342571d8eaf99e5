#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "player_agent/lua/finalizers.h"
#include "player_agent/lua/heap.h"
#include "player_agent/lua/memory_meter.h"
#include "proto/results/verdict.h"

struct lua_State;
struct lua_Debug;

namespace testd {

class ChunkCache;
class LineCounter;

/// A Lua error that C++ caught.
struct Raised {
  /// Starts with "file:line: " if the place is known.
  std::string message;
  /// In the format that callStack returns.
  std::string stack;
  /// Lines that explain it, such as the values of locals.
  std::string details;
};

/// What some Lua code has cost. Unlike time or bytes, neither number depends on the machine.
struct LuaCost {
  uint64_t instructions = 0;
  /// How many tables, functions, strings and userdata were made.
  uint64_t allocations = 0;
};

/// Leaves out of a cost all that is added to it during this object's life.
class Uncounted {
 public:
  explicit Uncounted(LuaCost& cost) : cost_(cost), before_(cost) {}
  Uncounted(const Uncounted&) = delete;
  Uncounted& operator=(const Uncounted&) = delete;
  ~Uncounted() { cost_ = before_; }

 private:
  LuaCost& cost_;
  LuaCost before_;
};

/// Throw this from a native function to raise a Lua error at the caller's line.
class ScriptError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Throw this from a native function to raise a message that already starts with its file and line.
class PlacedError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Returns a test's error message for the C++ exception being handled. Call it only inside a catch block.
std::string exceptionMessage();

/// One Lua state with Orkige's restricted standard library, a memory limit, and a way to stop it.
///
/// Lua is built as C, so its errors are longjmps, which must not cross a C++ frame. There are two rules: C++
/// enters Lua only through `call` or `resume`, and Lua enters C++ only through `native`. In C++ code, use
/// only the parts of Lua's API that cannot raise (stack.h). Lua's allocator never fails there.
///
/// No script runs while C++ is the innermost frame either. If a finalizer becomes due there, or memory
/// exceeds the limit, the sandbox handles that before Lua's next instruction.
class Sandbox {
 public:
  /// A lua_Alloc.
  using Allocator = void* (*)(void*, void*, size_t, size_t);
  /// A function like lua_newstate.
  using StateMaker = std::function<lua_State*(Allocator, void*)>;

  /// Takes ownership of the state that `makeState` returns. The destructor closes it.
  Sandbox(const StateMaker& makeState, ChunkCache& chunks, size_t heapLimit);
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  static Sandbox& of(lua_State* lua);

  /// The Lua thread to push on and call from: the main thread, or the running coroutine.
  [[nodiscard]] lua_State* lua() const { return running_.load(std::memory_order_relaxed); }

  /// A Lua thread that never runs, so there is always room on its stack.
  [[nodiscard]] lua_State* spare() const { return spare_; }

  /// Calls the function below the top `arguments` values, like lua_pcall. An error leaves no values behind.
  [[nodiscard]] std::optional<Raised> call(int arguments, int results);

  /// Like lua_resume. Sets `raised` if the coroutine ends in an error.
  int resume(lua_State* thread, int arguments, int& results, Raised& raised);

  /// Runs `body` on behalf of a lua_CFunction. `body` may throw, and may hold objects with destructors.
  static int native(lua_State* lua, int (*body)(lua_State*));

  /// Pushes a new table for a script's globals. Missing names are looked up in _G.
  void pushEnvironment();

  /// Pushes a project file's chunk, with the table at `environment` as its globals. On failure it pushes
  /// nothing and returns the error. If `source` is given, it is compiled in place of the file's text.
  [[nodiscard]] std::optional<std::string> load(const std::string& path, int environment,
                                                const std::string* source = nullptr);

  void seedRandom(uint64_t seed);

  /// While set, `pairs` visits booleans, numbers and strings in sorted order, ahead of other keys.
  bool sortPairs = false;

  /// The order of string keys in `pairs` without `sortPairs`. Lua's own order differs between states.
  enum class KeyOrder : uint8_t { own, ascending, descending };
  KeyOrder stringKeys = KeyOrder::own;

  /// Reports each executed line to `counter`, which must outlive the sandbox. Call this before Lua runs.
  void countLines(LineCounter& counter);

  /// Receives what `print` writes.
  std::function<void(std::string_view)> onPrint;

  /// Receives the errors of finalizers, which no caller can catch.
  std::function<void(const Raised&)> onFinalizerError;

  /// Returns the details of an error that no Lua code has caught. `thread` still has its call stack.
  std::function<std::string(lua_State* thread, const std::string& message)> onExplain;

  /// Counts from zero into `cost`, which slows Lua down several times. It collects garbage first, so that the
  /// strings which exist already do not depend on when the collector last ran.
  void startCounting();
  /// Clear this to stop the count, or to leave something out of it.
  bool isCounting = false;
  LuaCost cost;

  /// Free for the host's use, so that its bindings can find their engine.
  void* hostData = nullptr;

  /// Stops Lua with Cause::timeout. Call this from a signal handler on the thread that runs Lua.
  void interrupt();

  /// Stops Lua permanently because of the exception that is being handled: with Cause::memory for
  /// std::bad_alloc, and with Cause::crash for any other. Call this only inside a catch block.
  void stopAfterException();

  /// Returns Cause::timeout, Cause::memory or Cause::crash once the state is stopped, else Cause::none. In a
  /// stopped state every instruction raises, so no pcall can continue, and `call` runs nothing.
  [[nodiscard]] Cause stopped() const;

  /// Lets Lua run again after a timeout, or after Lua's heap alone exceeded the limit. The running code was
  /// cut off halfway, so no later pass in this state can be trusted. Returns false and changes nothing if C++
  /// threw or exceeded the limit, because the engine may then be in an inconsistent state.
  [[nodiscard]] bool clearStop();

  /// Runs a full garbage collection, and then the finalizers that are due.
  void collectGarbage();

  /// Returns the message for a stop with Cause::memory or Cause::crash.
  [[nodiscard]] std::string stopReason() const;

  /// `call` and `resume` charge C++ allocations to this meter. An engine opens a MemoryMeter::Scope on it
  /// around its other work for the state, such as a frame. Inside a scope, `operator new` may throw.
  [[nodiscard]] MemoryMeter& meter() { return meter_; }

  /// Runs the finalizers that are due, and stops the state if it still exceeds its limit after garbage
  /// collection. This happens automatically while Lua runs. An engine calls it after work that may have run
  /// no script, at a point where it is safe to run one.
  void settle();

  /// Throws std::bad_alloc if the state is far over its limit. Call this in a C++ loop whose output can be
  /// much larger than its input, because Lua's allocator does not fail there.
  void checkMemory();

  /// Runs all remaining finalizers, as closing the state would, but under its limits; `stopped` then shows
  /// whether one exceeded them. They cannot call the engine, and their errors are ignored. Nothing may run
  /// afterwards. A state that is destroyed without this call runs no finalizers of scripts.
  void runLastFinalizers();

  /// Where Lua was when it stopped. `message` is only "file:line: ", or empty.
  [[nodiscard]] const Raised& stoppedAt() const { return stoppedAt_; }

 private:
  static void* allocate(void* self, void* block, size_t oldSize, size_t newSize);
  void* resize(void* block, size_t held, size_t newSize);
  static void onHook(lua_State* lua, lua_Debug* event);
  static int onError(lua_State* lua);
  static void onLine(lua_State* lua, lua_Debug* event);
  void onOverLimit(size_t requestedBytes, bool refusable);
  void runFinalizers();
  [[nodiscard]] bool needsSettling() const { return finalizers_.due() || meter_.total() > meter_.limit(); }
  void armHook();
  void disarmHook(lua_State* lua) const;
  Raised describeError(lua_State* thread);

  lua_State* main_ = nullptr;
  lua_State* spare_ = nullptr;
  std::atomic<lua_State*> running_ = nullptr;
  ChunkCache& chunks_;
  std::vector<std::string> longPaths_;
  int seeder_ = 0;
  LineCounter* counter_ = nullptr;

  Heap heap_;
  MemoryMeter meter_;
  Finalizers finalizers_{[this] { armHook(); }};
  /// The size of an allocation that just failed. Lua collects garbage and retries once before giving up.
  size_t refusedBytes_ = 0;
  bool outOfMemory_ = false;
  /// Whether Lua and C++ together exceeded the limit, rather than Lua alone.
  bool engineCounted_ = false;
  /// The text of the exception that stopped the state.
  std::optional<std::string> exception_;
  bool closing_ = false;
  bool explaining_ = false;

  /// False while a C++ frame is the innermost.
  bool inLua_ = false;
  std::atomic<bool> interrupted_ = false;
  Raised stoppedAt_;
  std::optional<Raised> caught_;
};

/// Wraps a C++ function, which may throw, as a lua_CFunction.
template <int (*Body)(lua_State*)>
int nativeFunction(lua_State* lua) {
  return Sandbox::native(lua, Body);
}

}  // namespace testd

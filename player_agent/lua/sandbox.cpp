#include "player_agent/lua/sandbox.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>
#include <exception>
#include <new>
#include <utility>

#include "player_agent/lua/chunk_cache.h"
#include "player_agent/lua/line_counter.h"
#include "player_agent/lua/stack.h"
#include "player_agent/lua/standard_library.h"
#include "proto/base/exceptions.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr const char* stopMessage = "the test was stopped";
constexpr int uncollectedKib = 512;
/// A smaller allocation never throws, so that there is always room to handle an error and to clean up.
constexpr size_t smallestRefusedBytes = 512;
/// The first collection finds the objects that have finalizers, the second frees them, and the third frees
/// what the engine released as a result.
constexpr int collectionsBeforeGivingUp = 3;

/// Whether the first line of `message` contains "file.lua:line:".
bool namesALine(std::string_view message) {
  message = message.substr(0, std::min<size_t>(message.find('\n'), 2 * limits::nameBytes));
  for (size_t at = message.find(".lua:"); at != std::string_view::npos; at = message.find(".lua:", at + 1)) {
    const std::string_view rest = message.substr(at + 5);
    const size_t digits = rest.find_first_not_of("0123456789");
    if (digits > 0 && digits != std::string_view::npos && rest[digits] == ':') return true;
  }
  return false;
}

int toText(lua_State* lua) {
  luaL_tolstring(lua, 1, nullptr);
  return 1;
}

}  // namespace

std::string exceptionMessage() {
  if (currentExceptionIsOutOfMemory()) return "out of memory: the player could not allocate what it needed";
  return clip("the player failed with a C++ exception: " + currentExceptionText(), limits::messageBytes);
}

Sandbox::Sandbox(const StateMaker& makeState, ChunkCache& chunks, size_t heapLimit)
    : chunks_(chunks), meter_(heapLimit, std::bind_front(&Sandbox::onOverLimit, this)) {
  lua_State* const lua = running_ = main_ = makeState(allocate, this);
  if (lua == nullptr) throw std::bad_alloc();
  *static_cast<Sandbox**>(lua_getextraspace(lua)) = this;
  // A negative step delays the first collection. Most states end before one would have freed anything.
  lua_gc(lua, LUA_GCSTEP, -uncollectedKib);
  spare_ = lua_newthread(lua);
  luaL_ref(lua, LUA_REGISTRYINDEX);

  openStandardLibrary(lua);
  finalizers_.install(lua);
  lua_getglobal(lua, "math");
  rawField(lua, -1, "randomseed");
  seeder_ = luaL_ref(lua, LUA_REGISTRYINDEX);
  lua_pop(lua, 1);
}

Sandbox::~Sandbox() {
  // lua_close runs the finalizers of the engine's userdata, and the engine is already destroyed.
  hostData = nullptr;
  onPrint = nullptr;
  onExplain = nullptr;
  lua_close(main_);
}

Sandbox& Sandbox::of(lua_State* lua) { return **static_cast<Sandbox**>(lua_getextraspace(lua)); }

void* Sandbox::allocate(void* self, void* block, size_t oldSize, size_t newSize) {
  auto& sandbox = *static_cast<Sandbox*>(self);
  // For a new object, Lua passes its type as the old size.
  if (sandbox.isCounting && block == nullptr && oldSize >= LUA_TSTRING && oldSize <= LUA_TTHREAD)
    ++sandbox.cost.allocations;
  if (newSize > 0) return sandbox.resize(block, block != nullptr ? oldSize : 0, newSize);
  if (block == nullptr) return nullptr;
  sandbox.meter_.luaBytes -= oldSize;
  return sandbox.heap_.resize(block, oldSize, 0);
}

// This is not inlined, so that freeing, which is half of all calls, need not save registers.
[[gnu::noinline]] void* Sandbox::resize(void* block, size_t held, size_t newSize) {
  if (newSize > held) {
    if (refusedBytes_ != 0 && std::exchange(refusedBytes_, 0) != newSize) outOfMemory_ = true;
    if (meter_.total() + (newSize - held) > meter_.limit()) {
      armHook();
      // Fail the allocation only if Lua's own bytes exceed the limit. The emergency collection that follows
      // runs no finalizers, so it frees nothing that the engine holds. `settle` checks the total.
      if (inLua_ && meter_.luaBytes + (newSize - held) > meter_.limit()) {
        refusedBytes_ = newSize;
        return nullptr;
      }
    }
  }
  void* moved = heap_.resize(block, held, newSize);
  if (moved != nullptr) meter_.luaBytes += newSize - held;
  return moved;
}

// Some of the total may be garbage, which cannot be collected from here. But the total was within the limit
// when this step of the engine began, so at twice the limit this step alone has exceeded it.
void Sandbox::onOverLimit(size_t requestedBytes, bool refusable) {
  armHook();
  if ((meter_.total() + requestedBytes) / 2 <= meter_.limit()) return;
  outOfMemory_ = engineCounted_ = true;
  // An exception must not pass through Lua's frames, nor be thrown while the stack is unwinding.
  if (refusable && requestedBytes >= smallestRefusedBytes && !inLua_ && std::uncaught_exceptions() == 0)
    throw std::bad_alloc();
}

void Sandbox::checkMemory() {
  if (meter_.total() <= meter_.limit()) return;
  onOverLimit(0, /*refusable=*/false);
  if (outOfMemory_) throw std::bad_alloc();
}

void Sandbox::settle() {
  if (!needsSettling() || stopped() != Cause::none) return;
  const MemoryMeter::Scope metered(&meter_);
  const bool wasInLua = std::exchange(inLua_, false);
  runFinalizers();
  for (int collections = 0; meter_.total() > meter_.limit() && stopped() == Cause::none; ++collections) {
    if (collections == collectionsBeforeGivingUp) {
      outOfMemory_ = true;
      engineCounted_ = meter_.nativeBytes() > meter_.limit() / 16;
      break;
    }
    inLua_ = wasInLua;
    lua_gc(lua(), LUA_GCCOLLECT);
    inLua_ = false;
    runFinalizers();
  }
  inLua_ = wasInLua;
}

// Finalizers run on their own Lua thread, because Lua disables a thread's hooks while a hook is running on
// it.
void Sandbox::runFinalizers() {
  finalizers_.runDue(lua(), [this](lua_State* thread) {
    // Switch threads before checking for a stop, as `resume` does.
    lua_State* const from = running_.exchange(thread);
    try {
      const auto raised = call(1, 0);
      if (raised && stopped() == Cause::none && !closing_ && onFinalizerError) onFinalizerError(*raised);
    } catch (...) {
      stopAfterException();
    }
    running_ = from;
  });
  if (stopped() != Cause::none) armHook();
}

void Sandbox::runLastFinalizers() {
  if (stopped() != Cause::none) return;
  closing_ = true;
  onExplain = nullptr;
  hostData = nullptr;
  onPrint = nullptr;
  finalizers_.queueAll(lua());
  runFinalizers();
}

void Sandbox::stopAfterException() {
  const Unmetered unmetered;
  if (stopped() == Cause::none) {
    outOfMemory_ = currentExceptionIsOutOfMemory();
    exception_ = exceptionMessage();
  }
  armHook();
}

std::string Sandbox::stopReason() const {
  if (exception_) return *exception_;
  return fmt::format(
      "out of memory: {} limit of {} MiB (--memory-limit raises it)",
      engineCounted_ ? "what Lua and the engine hold for the test passed the" : "the Lua heap passed its",
      meter_.limit() / limits::mib);
}

Cause Sandbox::stopped() const {
  if (interrupted_.load(std::memory_order_relaxed)) return Cause::timeout;
  if (outOfMemory_ || refusedBytes_ != 0) return Cause::memory;
  return exception_ ? Cause::crash : Cause::none;
}

bool Sandbox::clearStop() {
  if (exception_ || engineCounted_) return false;
  interrupted_ = false;
  outOfMemory_ = false;
  refusedBytes_ = 0;
  stoppedAt_ = {};
  // The hook is still set. It removes itself when it finds that the state is not stopped.
  return true;
}

void Sandbox::collectGarbage() {
  lua_gc(lua(), LUA_GCCOLLECT);
  settle();
}

void Sandbox::startCounting() {
  isCounting = false;
  collectGarbage();
  cost = {};
  isCounting = true;
}

void Sandbox::interrupt() {
  interrupted_ = true;
  armHook();
}

// A count hook halves Lua's speed, so it is set only to count, or while a stop or `settle` is pending.
void Sandbox::armHook() {
  // There is no thread yet while the state is being made.
  if (lua() != nullptr)
    lua_sethook(lua(), onHook, LUA_MASKCOUNT | (counter_ != nullptr ? LUA_MASKLINE : 0), 1);
}

void Sandbox::disarmHook(lua_State* lua) const {
  lua_sethook(lua, onLine, counter_ != nullptr ? LUA_MASKLINE : 0, 0);
}

// A coroutine inherits the hook of the thread that makes it.
void Sandbox::countLines(LineCounter& counter) {
  counter_ = &counter;
  disarmHook(main_);
}

void Sandbox::onLine(lua_State* lua, lua_Debug* event) {
  // The vocabulary's bytecode is stripped, so it has no line numbers.
  if (event->currentline <= 0) return;
  lua_getinfo(lua, "S", event);
  if (event->source[0] != '@') return;
  Sandbox& sandbox = of(lua);
  sandbox.counter_->hit({event->source + 1, event->srclen - 1}, event->currentline);
  if (sandbox.counter_->isOverLimit()) sandbox.interrupt();
}

void Sandbox::onHook(lua_State* lua, lua_Debug* event) {
  if (event->event == LUA_HOOKLINE) return onLine(lua, event);
  Sandbox& sandbox = of(lua);
  if (sandbox.stopped() == Cause::none) {
    if (sandbox.inLua_) sandbox.settle();
    if (sandbox.isCounting && sandbox.stopped() == Cause::none) {
      ++sandbox.cost.instructions;
      return;
    }
    // Check again after removing the hook, in case a signal arrived in between.
    sandbox.disarmHook(lua);
    if (sandbox.stopped() == Cause::none) return;
    sandbox.armHook();
  }
  sandbox.outOfMemory_ = sandbox.stopped() == Cause::memory;
  if (sandbox.stoppedAt_.message.empty()) sandbox.stoppedAt_ = {currentLine(lua).prefix(), callStack(lua)};
  lua_pushstring(lua, stopMessage);
  lua_error(lua);
}

Raised Sandbox::describeError(lua_State* thread) {
  std::string message = plainText(thread, -1);
  if (lua_isstring(thread, -1) == 0) {
    message = "a " + std::string(luaL_typename(thread, -1)) + " was raised";
    if (lua_istable(thread, -1)) {
      if (const auto field = stringField(thread, -1, "message")) message = *field;
    }
    const bool hasText = luaL_getmetafield(thread, -1, "__tostring") != LUA_TNIL;
    if (hasText) lua_pop(thread, 1);
    if (hasText || lua_istable(thread, -1)) {
      lua_pushvalue(thread, -1);
      lua_xmove(thread, lua(), 1);
      hasText ? lua_pushcfunction(lua(), toText)
              : (void)rawField(lua(), LUA_REGISTRYINDEX, errorDescriberKey);
      lua_insert(lua(), -2);
      const bool wasInLua = std::exchange(inLua_, true);
      const int status = lua_pcall(lua(), 1, 1, 0);
      inLua_ = wasInLua;
      if (status == LUA_OK) message = plainText(lua(), -1);
      lua_pop(lua(), 1);
    }
  }
  for (const std::string& path : longPaths_) message = withWholePath(std::move(message), path);
  // Lua uses this prefix for a function without line numbers, which here means the vocabulary.
  if (message.starts_with("?:-1: ")) message.erase(0, 6);
  if (!namesALine(message)) message.insert(0, currentLine(thread).prefix());
  Raised raised{clip(std::move(message), limits::messageBytes), callStack(thread)};
  if (!onExplain || stopped() != Cause::none || raised.message.find("stack overflow") != std::string::npos ||
      std::exchange(explaining_, true))
    return raised;
  raised.details = onExplain(thread, raised.message);
  explaining_ = false;
  return raised;
}

int Sandbox::onError(lua_State* lua) {
  Sandbox& sandbox = of(lua);
  const bool wasInLua = std::exchange(sandbox.inLua_, false);
  try {
    sandbox.caught_ = sandbox.describeError(lua);
  } catch (...) {
    sandbox.stopAfterException();
  }
  sandbox.inLua_ = wasInLua;
  return 1;
}

std::optional<Raised> Sandbox::call(int arguments, int results) {
  lua_State* const thread = lua();
  const int base = lua_gettop(thread) - arguments;
  if (stopped() != Cause::none) {
    lua_settop(thread, base - 1);
    return Raised{stopMessage};
  }
  lua_pushcfunction(thread, onError);
  lua_insert(thread, base);
  if (needsSettling() || isCounting) armHook();
  const MemoryMeter::Scope metered(&meter_);
  const bool wasInLua = std::exchange(inLua_, true);
  const int status = lua_pcall(thread, arguments, results, base);
  inLua_ = wasInLua;
  if (status == LUA_OK) {
    lua_remove(thread, base);
    return std::nullopt;
  }
  std::optional<Raised> raised = std::exchange(caught_, std::nullopt);
  if (!raised || status != LUA_ERRRUN) raised = Raised{plainText(thread, -1)};
  lua_settop(thread, base - 1);
  return raised;
}

int Sandbox::resume(lua_State* thread, int arguments, int& results, Raised& raised) {
  // Switch threads before checking for a stop, so that a signal either finds the new thread or is seen here.
  lua_State* const from = running_.exchange(thread);
  int status = LUA_ERRRUN;
  const bool runs = stopped() == Cause::none;
  if (runs) {
    if (needsSettling() || isCounting) armHook();
    const MemoryMeter::Scope metered(&meter_);
    const bool wasInLua = std::exchange(inLua_, true);
    status = lua_resume(thread, from, arguments, &results);
    inLua_ = wasInLua;
  }
  running_ = from;
  if (stopped() != Cause::none) {
    armHook();
    if (stoppedAt_.message.empty()) stoppedAt_ = {currentLine(thread).prefix(), callStack(thread)};
    raised = {stopMessage};
    return LUA_ERRRUN;
  }
  if (needsSettling()) armHook();
  if (status != LUA_OK && status != LUA_YIELD) {
    const MemoryMeter::Scope metered(&meter_);
    lua_checkstack(thread, LUA_MINSTACK);
    raised = describeError(thread);
  }
  return status;
}

int Sandbox::native(lua_State* lua, int (*body)(lua_State*)) {
  Sandbox& sandbox = of(lua);
  // Only a userdata's finalizer can run inside a C++ frame. It must not call the engine, which may be in the
  // middle of changing the world.
  if (!sandbox.inLua_ || sandbox.closing_) return luaL_error(lua, "a finalizer cannot call the engine");
  // A loop in C, such as string.gsub, can call this repeatedly without running an instruction to stop at.
  if (sandbox.stopped() != Cause::none) return luaL_error(lua, "%s", stopMessage);
  sandbox.inLua_ = false;
  int results = -1;
  try {
    results = body(lua);
  } catch (const PlacedError& error) {
    lua_settop(lua, 0);
    lua_pushstring(lua, error.what());
  } catch (const std::bad_alloc&) {
    sandbox.stopAfterException();
    lua_settop(lua, 0);
    lua_pushstring(lua, stopMessage);
  } catch (...) {
    const Unmetered unmetered;
    lua_settop(lua, 0);
    pushString(lua, currentLine(lua).prefix() + currentExceptionText());
  }
  sandbox.inLua_ = true;
  return results >= 0 ? results : lua_error(lua);
}

void Sandbox::pushEnvironment() {
  lua_State* const thread = lua();
  lua_createtable(thread, 0, 4);
  lua_createtable(thread, 0, 1);
  lua_pushglobaltable(thread);
  setRawField(thread, -2, "__index");
  lua_setmetatable(thread, -2);
}

std::optional<std::string> Sandbox::load(const std::string& path, int environment,
                                         const std::string* source) {
  lua_State* const thread = lua();
  environment = lua_absindex(thread, environment);
  if (auto problem = chunks_.load(thread, path, source)) return problem;
  if (path.size() >= LUA_IDSIZE && std::ranges::find(longPaths_, path) == longPaths_.end())
    longPaths_.push_back(path);
  lua_pushvalue(thread, environment);
  lua_setupvalue(thread, -2, 1);
  return std::nullopt;
}

void Sandbox::seedRandom(uint64_t seed) {
  lua_rawgeti(lua(), LUA_REGISTRYINDEX, seeder_);
  lua_pushinteger(lua(), static_cast<lua_Integer>(seed));
  (void)call(1, 0);
}

}  // namespace testd

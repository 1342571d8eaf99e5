#include "player_agent/engine/world/runtime.h"

#include <algorithm>
#include <cstring>
#include <iterator>
#include <set>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/game/blueprint.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/testing/test_worlds.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "player_agent/lua/task.h"

namespace testd::engine {
namespace {

/// How many stack levels to search for the caller, which may be behind a pcall or a spy.
constexpr int deepestCaller = 8;

/// Pushes the _ENV of the Lua function on top of the stack. A function that uses no global has none.
bool pushEnvironmentOf(lua_State* lua) {
  for (int index = 1; const char* name = lua_getupvalue(lua, -1, index); ++index) {
    if (std::strcmp(name, "_ENV") == 0) return true;
    lua_pop(lua, 1);
  }
  return false;
}

/// Returns the names of the globals that every state starts with. The first call must be made with a new one.
const std::set<std::string>& firstGlobals(lua_State* lua) {
  static const std::set<std::string> names = [&] {
    const Unmetered unmetered;
    std::set<std::string> found;
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) found.insert(plainText(lua, -2));
    lua_pop(lua, 1);
    return found;
  }();
  return names;
}

/// Pops a table, and removes its keys that are not in `kept`.
void emptyTable(lua_State* lua, const std::set<std::string>& kept) {
  for (lua_pushnil(lua); lua_next(lua, -2) != 0; lua_pop(lua, 1)) {
    if (lua_type(lua, -2) == LUA_TSTRING && kept.contains(plainText(lua, -2))) continue;
    lua_pushvalue(lua, -2);
    lua_pushnil(lua);
    lua_rawset(lua, -5);
  }
  lua_pop(lua, 1);
}

}  // namespace

Scope::Scope(World& home) : isTest(false), world(share(home)) {}

Runtime::Runtime(GameData& game, Sandbox& sandbox, StageObserver& observer)
    : game_(game), sandbox_(sandbox), observer_(observer), testWorlds_(std::make_unique<TestWorlds>(*this)) {
  lua_State* state = lua();
  sandbox.hostData = this;
  installApi(state);
  lua_pushglobaltable(state);
  Task::addWaits(state);
  lua_pop(state, 1);

  pushWeakKeyedTable(state);
  scopes_ = Ref::pop(state);
  pushWeakKeyedTable(state);
  libraryPaths = Ref::pop(state);

  worlds_.push_back(std::make_shared<World>(*this, "main"));
  bindTest(mainWorld());
  firstGlobals(state);

  // Loading a scene runs its scripts' chunks, which may write to `shared`. So an access to `shared` also
  // triggers loading the main scene.
  mainSceneDue_ = !game.manifest().mainScene.empty() && !game.settings().check;
  if (!mainSceneDue_) return;
  mainWorld().shared.push(state);
  lua_createtable(state, 0, 3);
  for (const char* event : {"__index", "__newindex", "__pairs"}) {
    lua_pushcfunction(state, nativeFunction<onSharedTouched>);
    setRawField(state, -2, event);
  }
  lua_setmetatable(state, -2);
  lua_pop(state, 1);
}

Runtime::~Runtime() {
  sandbox_.hostData = nullptr;
  for (const auto& world : worlds_) world->discard();
}

int Runtime::onSharedTouched(lua_State* lua) {
  const int arguments = lua_gettop(lua);
  if (Sandbox::of(lua).hostData == nullptr || !lua_istable(lua, 1)) return 0;
  of(lua).loadMainSceneIfDue();
  if (arguments == 2) {
    lua_rawget(lua, 1);
    return 1;
  }
  if (arguments == 3) {
    if (lua_rawequal(lua, 2, 2) == 0 || lua_isnil(lua, 2)) throw ScriptError("index is nil or NaN");
    lua_rawset(lua, 1);
    return 0;
  }
  lua_pushglobaltable(lua);
  rawField(lua, -1, "pairs");
  lua_pushvalue(lua, 1);
  if (const auto raised = Sandbox::of(lua).call(1, 3)) throw PlacedError(raised->message);
  return 3;
}

void Runtime::stopWatchingShared() {
  if (!std::exchange(mainSceneDue_, false)) return;
  lua_State* state = lua();
  const int top = lua_gettop(state);
  mainWorld().shared.push(state);
  if (luaL_getmetafield(state, -1, "__index") != LUA_TNIL &&
      lua_tocfunction(state, -1) == nativeFunction<onSharedTouched>) {
    lua_pushnil(state);
    lua_setmetatable(state, top + 1);
  }
  lua_settop(state, top);
}

void Runtime::loadMainSceneIfDue() {
  if (!mainSceneDue_) return;
  stopWatchingShared();
  mainWorld().load(game_.manifest().mainScene);
}

void Runtime::play(const std::string& scene) {
  stopWatchingShared();
  bindTest(mainWorld());
  // Orkige has loaded the main scene before it loads a test's.
  const std::string& first = game_.manifest().mainScene;
  if (!mainWorld().playing) mainWorld().hasPhysics = !first.empty() && game_.scene(first).hasBody();
  mainWorld().load(scene);
  mainWorld().playing = true;
}

void Runtime::forgetGlobals() {
  mainWorld().shared.push(lua());
  emptyTable(lua(), {});
  lua_pushglobaltable(lua());
  emptyTable(lua(), firstGlobals(lua()));
}

std::shared_ptr<World> Runtime::makeWorld(std::string name) {
  hadTestWorlds_ = true;
  return worlds_.emplace_back(std::make_shared<World>(*this, std::move(name)));
}

void Runtime::destroyWorld(World& world) {
  if (world.busy())
    throw ScriptError("the world '" + world.name +
                      "' cannot be destroyed from inside one of its own scripts");
  const auto kept = share(world);
  world.shutDown();
  world.discard();
  // The search starts at the back, because a test's worlds are destroyed newest first.
  if (const auto found = std::find(worlds_.rbegin(), worlds_.rend(), kept); found != worlds_.rend())
    worlds_.erase(std::next(found).base());
  if (testsWorld_ == &world) bindTest(*worlds_.back());
}

World& Runtime::testsWorld() {
  if (testsWorld_ == &mainWorld()) loadMainSceneIfDue();
  return *testsWorld_;
}

void Runtime::bindTest(World& world) {
  if (mainWorld().playing || std::exchange(testsWorld_, &world) == &world) return;
  lua_pushglobaltable(lua());
  world.shared.push(lua());
  setRawField(lua(), -2, "shared");
  lua_pop(lua(), 1);
}

void Runtime::pushEnvironment(const std::shared_ptr<Scope>& scope) {
  lua_State* state = lua();
  sandbox_.pushEnvironment();
  // The global `shared` follows the test from world to world, so a script in a test world needs its own.
  if (const auto world = scope->world.lock(); world && world.get() != &mainWorld()) {
    world->shared.push(state);
    setRawField(state, -2, "shared");
  }
  scopes_.push(state);
  lua_pushvalue(state, -2);
  scope->pushHandle(state);
  lua_rawset(state, -3);
  lua_pop(state, 1);
}

Scope* Runtime::findEnvironment(lua_State* lua) {
  const int top = lua_gettop(lua);
  lua_Debug frame;
  bool sawScript = false;
  for (int level = 1; level <= deepestCaller && lua_getstack(lua, level, &frame) != 0; ++level) {
    lua_getinfo(lua, "Sf", &frame);
    const bool isNative = lua_iscfunction(lua, -1) != 0;
    // A native function can act for an environment by having it as its first upvalue, as script views do.
    if (isNative ? lua_getupvalue(lua, -1, 1) != nullptr : pushEnvironmentOf(lua)) {
      scopes_.push(lua);
      lua_pushvalue(lua, -2);
      lua_rawget(lua, -2);
      if (auto* scope = static_cast<Scope*>(Exposed::at(lua, -1))) {
        lua_copy(lua, -3, top + 1);
        lua_settop(lua, top + 1);
        return scope;
      }
    }
    lua_settop(lua, top);
    // Any other native function that called a script may be the engine, whose own caller is unrelated.
    if (isNative && sawScript) break;
    sawScript = sawScript || frame.source[0] == '@';
  }
  return nullptr;
}

void Runtime::pushCallersEnvironment(lua_State* lua) {
  if (findEnvironment(lua) == nullptr) lua_pushglobaltable(lua);
}

std::shared_ptr<Scope> Runtime::callersScope(lua_State* lua) {
  Scope* found = findEnvironment(lua);
  if (found == nullptr) return entered_;
  lua_pop(lua, 1);
  return share(*found);
}

Caller Runtime::caller(lua_State* lua) {
  const std::shared_ptr<Scope> scope = callersScope(lua);
  if (scope->isTest) return {testsWorld(), scope};
  const auto world = scope->world.lock();
  if (!world || !world->alive()) throw ScriptError("this script's world has been destroyed");
  return {*world, scope};
}

World& Runtime::callersWorld(lua_State* lua) { return hadTestWorlds_ ? caller(lua).world : testsWorld(); }

Runtime::Entry::Entry(World& world, std::shared_ptr<Scope> scope)
    : world_(world), outer_(std::exchange(world.runtime().entered_, std::move(scope))) {
  ++world.entries_;
}

Runtime::Entry::~Entry() {
  --world_.entries_;
  world_.runtime().entered_ = std::move(outer_);
}

std::optional<Raised> Runtime::call(World& world, std::shared_ptr<Scope> scope, int arguments, int results) {
  const Entry entry(world, std::move(scope));
  return sandbox_.call(arguments, results);
}

}  // namespace testd::engine

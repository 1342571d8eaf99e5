#include "player_agent/engine/testing/test_worlds.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/widget.h"
#include "player_agent/engine/testing/hands.h"
#include "player_agent/engine/testing/script_view.h"
#include "player_agent/engine/world/input_targets.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

/// A Lua table of options, read by name. `allowOnly` raises an error for an unknown name.
class Options {
 public:
  Options(Call& call, std::optional<Table> table) : call_(call), table_(table) {
    lua_State* lua = call.lua();
    if (!table) return;
    for (lua_pushnil(lua); lua_next(lua, table->index) != 0; lua_pop(lua, 1))
      names.push_back(plainText(lua, -2));
    std::sort(names.begin(), names.end());
  }

  void allowOnly(const std::vector<std::string>& known) const {
    for (const std::string& name : names) {
      if (std::count(known.begin(), known.end(), name) > 0) continue;
      call_.fail(fmt::format("unknown option '{}'; {}", name,
                             didYouMean(name, known, "it takes " + join(known, ", "))));
    }
  }

  [[nodiscard]] std::optional<Value> valueOf(const std::string& name, Kind kind) const {
    rawField(call_.lua(), table_->index, name.c_str());
    auto value = valueAt(call_.lua(), -1, kind);
    lua_pop(call_.lua(), 1);
    return value;
  }

  template <class T>
  [[nodiscard]] std::optional<T> get(const std::string& name, Kind kind) const {
    if (std::count(names.begin(), names.end(), name) == 0) return std::nullopt;
    const auto value = valueOf(name, kind);
    if (!value) call_.fail(fmt::format("the option '{}' is of the wrong type", name));
    return std::get<T>(*value);
  }

  [[nodiscard]] std::string text(const std::string& name) const {
    return get<std::string>(name, Kind::text).value_or("");
  }

  [[nodiscard]] std::vector<std::string> texts(const char* name) const {
    std::vector<std::string> all;
    lua_State* lua = call_.lua();
    const int type = table_ ? rawField(lua, table_->index, name) : LUA_TNIL;
    if (type != LUA_TNIL && type != LUA_TTABLE)
      call_.fail(fmt::format("the option '{}' takes a list of strings", name));
    for (int index = 1; type == LUA_TTABLE && lua_rawgeti(lua, -1, index) != LUA_TNIL;
         ++index, lua_pop(lua, 1)) {
      all.push_back(plainText(lua, -1));
    }
    return all;
  }

  std::vector<std::string> names;

 private:
  Call& call_;
  std::optional<Table> table_;
};

/// Call this after a test has run scripts manually. It raises their errors in the test.
void raiseScriptErrors(Call& call, bool ticked = false) { call.runtime().observer().handMoved(ticked); }

void requireTest(Call& call) {
  if (!call.runtime().callersScope(call.lua())->isTest) call.fail("only a test can do this");
}

std::shared_ptr<World> privateWorld(Call& call, Any argument) {
  if (argument.type() > LUA_TNIL && argument.type() != LUA_TTABLE && argument.type() != LUA_TSTRING)
    call.refuse("table");
  const Options options(call, argument.type() == LUA_TTABLE ? std::optional(Table{argument}) : std::nullopt);
  options.allowOnly({"name", "scene"});
  const std::string name =
      argument.type() == LUA_TSTRING ? plainText(call.lua(), argument.index) : options.text("name");
  auto world = call.runtime().testWorlds().makePrivate(name, options.text("scene"));
  raiseScriptErrors(call);
  return world;
}

std::shared_ptr<GameObject> spawnByHand(Call& call, World* world, Text id, std::optional<Table> table) {
  const Options options(call, table);
  options.allowOnly({"prefab", "parent", "position", "orientation", "scale", "tags"});
  auto object = hands::spawn(
      *world, std::string(id),
      {options.text("prefab"), options.text("parent"), options.get<Vec3>("position", Kind::vector),
       options.get<Quat>("orientation", Kind::quaternion), options.get<Vec3>("scale", Kind::vector),
       options.texts("tags")});
  raiseScriptErrors(call);
  return object;
}

Pushed pushForTest(lua_State* lua, Component* component) {
  auto* script = dynamic_cast<Script*>(component);
  if (script == nullptr) return {push(lua, component)};
  pushScriptView(lua, *script);
  return {1};
}

Pushed attach(Call& call, GameObject& object, Text what, std::optional<Table> properties) {
  requireTest(call);
  const Options options(call, properties);
  const auto component =
      hands::attach(object, what, {options.names, std::bind_front(&Options::valueOf, &options)});
  raiseScriptErrors(call);
  return pushForTest(call.lua(), component.get());
}

Pushed component(Call& call, GameObject& object, Text name) {
  requireTest(call);
  const ComponentType* type = findComponentTypeForScripts(name);
  Component* named = object.find(name);
  return pushForTest(call.lua(), named == nullptr && type != nullptr ? object.find(*type) : named);
}

void setKey(Call& call, World* world, Text target) {
  world->injectKey(target, call.binding().name() == "press");
}

/// Releases the key of a t.tap that cannot wait. Returns false unless the test is bound to a test world.
bool releaseAfterTicks(Runtime& runtime, Text target, int ticks) {
  World& world = runtime.boundWorld();
  if (&world == &runtime.mainWorld()) return false;
  runtime.testWorlds().releaseAfter(world, keyFor(target, world.actions()),
                                    static_cast<uint64_t>(std::max(ticks, 1)));
  return true;
}

/// For t.stub: returns the table in which game scripts really find `key`, if that is not `holder` itself.
Pushed tableBehind(Call& call, Any holder, Any key) {
  lua_State* lua = call.lua();
  lua_settop(lua, 2);
  if (pushTableBehindView(lua, holder.index, key.index)) return {1};
  lua_pushglobaltable(lua);
  for (const Section& type : luaApi().sections()) {
    const bool isType =
        rawField(lua, 3, type.name.c_str()) != LUA_TNIL && lua_rawequal(lua, -1, holder.index) != 0;
    lua_pop(lua, 1);
    if (!isType && (holder.type() != LUA_TUSERDATA || typeNameAt(lua, holder.index) != type.name)) continue;
    pushMethods(lua, type);
    lua_pushvalue(lua, key.index);
    const bool isMethod = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 1);
    return {isMethod ? 1 : 0};
  }
  return {0};
}

std::vector<Text> objectIds(World& world, std::optional<Text> tag, std::optional<Text> component) {
  const ComponentType* type = component ? findComponentTypeForScripts(*component) : nullptr;
  if (component && type == nullptr && world.game().componentType(*component) == nullptr) {
    throw ScriptError(fmt::format(
        "there is no component '{}'; give a name such as \"rigidbody\", or a script's kind", *component));
  }
  std::vector<Text> ids;
  world.objects().forEach([&](const GameObject& object) {
    const bool hasPart = !component || object.find(*component) != nullptr ||
                         (type != nullptr && object.find(*type) != nullptr);
    if (hasPart && (!tag || object.hasTag(*tag))) ids.emplace_back(object.id());
  });
  std::ranges::sort(ids);
  return ids;
}

/// Returns the text that identifies a handle in a message, such as its object's id.
std::optional<std::string> handleName(Call& call, Any handle) {
  lua_State* lua = call.lua();
  const Exposed* thing = Exposed::at(lua, handle.index);
  // A script's view keeps its handle as its first user value.
  if (thing == nullptr && handle.type() == LUA_TUSERDATA &&
      lua_getiuservalue(lua, handle.index, 1) != LUA_TNONE)
    thing = Exposed::at(lua, -1);
  if (thing == nullptr) return std::nullopt;
  if (!thing->alive()) return "(" + thing->deadText() + ")";
  if (const auto* object = dynamic_cast<const GameObject*>(thing)) return "'" + object->id() + "'";
  if (const auto* part = dynamic_cast<const Component*>(thing)) return "of '" + part->object().id() + "'";
  if (const auto* widget = dynamic_cast<const gui::Widget*>(thing)) return "'" + widget->id + "'";
  if (const auto* world = dynamic_cast<const World*>(thing)) return "'" + world->name + "'";
  return std::nullopt;
}

}  // namespace

void bindTestWorlds(Api& api) {
  api.verbs()
      .function("privateWorld(options?)", privateWorld)
      .function("restart()", [](Runtime& runtime) { runtime.mainWorld().requestRestart(); })
      .function("sharedWorld()", [](Runtime& runtime) { return runtime.testWorlds().shared(); });

  api.hiddenType("TestWorld", Fidelity::real)
      .strict()
      .note("What `t.privateWorld` and `t.sharedWorld` give. See [Test worlds](worlds.md).")
      .method("tick(dt?)",
              [](Call& call, World* world, std::optional<double> dt) {
                call.runtime().bindTest(*world);
                if (!world->busy()) call.runtime().observer().aboutToTick();
                call.runtime().testWorlds().tick(*world, dt.value_or(hands::defaultTick));
                raiseScriptErrors(call, true);
              })
      .method("spawn(id, options?)", spawnByHand)
      .method("get(id)", [](World* world, Text id) { return world->objects().find(id); })
      .method("frame()", [](World* world) { return world->frame(); })
      .method("time()", [](World* world) { return world->time(); })
      .method("press(target)", setKey)
      .method("release(target)", setKey)
      .method("destroy()",
              [](Call& call, World* world) {
                call.runtime().testWorlds().destroy(*world);
                raiseScriptErrors(call);
              })
      .field("name", [](World* world) { return world->name; })
      .field("shared", [](Call& call, World* world) { return Pushed{push(call.lua(), world->shared)}; });

  const char* const testsOnly = "Not Orkige's, and only a test may call it.";
  api.type("GameObject", Fidelity::real)
      .strict()
      .method("attach(component, properties?)", attach)
      .note(testsOnly)
      .method("component(name)", component)
      .note(testsOnly)
      .method("destroy()",
              [](Call& call, GameObject& object) {
                requireTest(call);
                hands::destroy(object);
                raiseScriptErrors(call);
              })
      .note(testsOnly);

  api.forVocabulary()
      .function("releaseAfterTicks(target, frames)", releaseAfterTicks)
      .function("inSharedWorld()",
                [](Runtime& runtime) { return runtime.testWorlds().isShared(runtime.boundWorld()); })
      .function("nameOf(handle)", handleName)
      .function("objectIds(tag?, component?)", objectIds)
      .function("objectCount()", [](World& world) { return world.objects().size(); })
      .function("isSameHandle(a, b)",
                [](Any a, Any b) {
                  const Exposed* thing = Exposed::at(a.lua, a.index);
                  return thing != nullptr && thing == Exposed::at(b.lua, b.index);
                })
      .function("itemsOf(list)",
                [](Any list) { return Pushed{pushItemsOfList(list.lua, list.index) ? 1 : 0}; })
      .function("tableBehind(holder, key)", tableBehind)
      .function("watchLibraries(onLoaded)", [](Runtime& runtime, Ref onLoaded) {
        runtime.onLibraryLoaded = std::move(onLoaded);
        return Pushed{push(runtime.lua(), runtime.libraryPaths)};
      });
}

}  // namespace testd::engine

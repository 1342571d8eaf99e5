// The C++ functions that the Lua files of this folder use.
#include <fmt/core.h>

#include <csignal>
#include <cstring>
#include <fstream>

#include "integration/stand_in/modules.h"
#include "integration/stand_in/player.h"
#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/physics/body.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/lua/stack.h"
#include "proto/results/trace.h"

namespace testd::stand_in {
namespace {

using namespace engine;

/// Returns the chunk, or nil and a message.
Pushed compile(Call& call, Text source, Text name, Table environment) {
  lua_State* lua = call.lua();
  if (luaL_loadbufferx(lua, source.data(), source.size(), std::string(name).c_str(), "t") != LUA_OK) {
    lua_pushnil(lua);
    lua_insert(lua, -2);
    return {2};
  }
  lua_pushvalue(lua, environment.index);
  lua_setupvalue(lua, -2, 1);
  return {1};
}

/// Calls its upvalue with the caller's _ENV (or else _G), the caller's "file:line: ", and its own first
/// argument.
int callWithCaller(lua_State* lua) {
  lua_settop(lua, 1);
  lua_pushvalue(lua, lua_upvalueindex(1));
  lua_pushglobaltable(lua);
  if (lua_Debug frame; lua_getstack(lua, 1, &frame) != 0) {
    lua_getinfo(lua, "f", &frame);
    for (int index = 1; const char* name = lua_getupvalue(lua, 4, index); ++index) {
      if (std::strcmp(name, "_ENV") == 0) lua_copy(lua, -1, 3);
      lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
  }
  luaL_where(lua, 1);
  lua_pushvalue(lua, 1);
  lua_call(lua, 3, 1);
  return 1;
}

/// Like `getmetatable`, but it does not let a userdata hide its metatable.
int openMetatable(lua_State* lua) {
  luaL_checkany(lua, 1);
  if (lua_getmetatable(lua, 1) == 0) {
    lua_pushnil(lua);
  } else if (lua_type(lua, 1) != LUA_TUSERDATA) {
    luaL_getmetafield(lua, 1, "__metatable");
  }
  return 1;
}

void bindLua(Section& natives) {
  natives.function("moduleSource(name)", [](Text name) { return moduleSource(name); })
      .function("compile(source, name, environment)", compile)
      .function("withCaller(fn)",
                [](Call& call, Ref function) {
                  function.push(call.lua());
                  lua_pushcclosure(call.lua(), callWithCaller, 1);
                  return Pushed{1};
                })
      .function("methodsOf(type)", [](Call& call, Text type) {
        pushMethods(call.lua(), *luaApi().find(type));
        return Pushed{1};
      });
}

void bindProcess(Section& natives) {
  natives.function("log(line)", [](Text line) { fmt::print(stderr, "{}\n", line); })
      .function("writeFile(path, bytes)",
                [](Text path, Text bytes) {
                  return (std::ofstream(std::string(path), std::ios::binary) << bytes << std::flush).good();
                })
      .function("listFiles(folder)",
                [](World& world, Text folder) { return world.game().content().list(folder).files; })
      .function("crash()",
                [] {
                  // A sanitizer's handler would turn the signal into an exit code.
                  std::signal(SIGSEGV, SIG_DFL);
                  std::raise(SIGSEGV);
                })
      .function("listen(port)",
                [](Runtime& runtime, int port) {
                  return Player::of(runtime).port.listen(static_cast<uint16_t>(port));
                })
      .function("poll(milliseconds)",
                [](Runtime& runtime, int wait) { return Player::of(runtime).port.poll(wait); })
      .function("nextLine()", [](Runtime& runtime) { return Player::of(runtime).port.nextLine(); })
      .function("send(bytes)", [](Runtime& runtime, Text bytes) { Player::of(runtime).port.send(bytes); });
}

/// Reads the scene and its scripts from disk again. Returns how many objects it has, or nil.
std::optional<size_t> play(Runtime& runtime, Text scene) {
  const FileRead file = runtime.game().content().read(scene, SIZE_MAX);
  if (!file) return std::nullopt;
  Player& player = Player::of(runtime);
  player.chunks = ChunkCache(player.scripts);
  try {
    runtime.play(fmt::format("{}#{}.oscene", scene, std::hash<std::string>()(file.bytes)));
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }

  return runtime.mainWorld().objects().size();
}

/// Plays a frame. Returns its contacts, each as {"Begin" or "End", a, b}, and the scene that it switched to.
auto tick(World& world) {
  TraceFrame journal;
  world.journal = &journal;
  try {
    world.tick(World::frameSeconds);
  } catch (const std::runtime_error& error) {
    world.reportError({error.what()}, "in a frame");
  }
  world.journal = nullptr;

  std::vector<std::vector<std::string>> contacts;
  for (const TraceContact& each : journal.contacts)
    contacts.push_back({each.begins ? "Begin" : "End", each.a, each.b});
  constexpr Text switchNote = "the scene switches to ";
  std::optional<std::string> scene;
  for (const std::string& event : journal.events) {
    if (event.starts_with(switchNote)) scene = event.substr(switchNote.size());
  }
  return std::tuple(contacts, scene);
}

std::vector<std::string> placedObjects(World& world) {
  std::vector<std::string> ids;
  world.objects().forEach([&](const GameObject& object) {
    if (object.transform() != nullptr) ids.push_back(object.id());
  });
  std::ranges::sort(ids);
  return ids;
}

/// Returns whether the object is active, its position, and its velocity if it has a rigid body.
auto stateOf(World& world, Text id) {
  const auto parts = [](Vec3 vector) { return std::vector{vector.x, vector.y, vector.z}; };
  const GameObject& object = *world.objects().find(id);
  std::optional<std::vector<float>> velocity;
  if (const auto* rigid = object.find<RigidBody>())
    velocity = parts(rigid->body() != nullptr ? rigid->body()->linearVelocity() : Vec3(0));
  return std::tuple(object.activeInHierarchy(), parts(object.transform()->inWorld().position), velocity);
}

/// Returns the path and the error of the object's script that `message` has disabled, or two empty strings.
std::tuple<std::string, std::string> failedScript(World& world, Text id, Text message) {
  const GameObject* object = world.objects().find(id);
  if (object == nullptr) return {};
  for (const auto& component : object->components()) {
    const auto* script = dynamic_cast<const Script*>(component.get());
    if (script != nullptr && script->error().ends_with(message))
      return {script->getAs<std::string>("script"), script->error()};
  }
  return {};
}

/// Presses the centre of a widget, as the player does. Returns false if there is no such widget.
bool click(World& world, Text id) {
  const auto manager = gui::Gui::managerOf(world);
  const gui::Widget* widget = manager ? manager->find(id) : nullptr;
  if (widget == nullptr) return false;
  world.devices().schedule(0, [centre = widget->position + widget->measuredSize() / 2.0F](Devices& devices) {
    for (const Phase phase : {Phase::down, Phase::up}) devices.injectMouse(phase, 0, centre);
  });
  return true;
}

void bindWorld(Section& natives) {
  natives.function("play(scene)", play)
      .function("clear()", [](World& world) { world.shutDown(); })
      .function("tick()", tick)
      .function("placedObjects()", placedObjects)
      .function("stateOf(id)", stateOf)
      .function("failedScript(id, message)", failedScript)
      .function("onError(fn)",
                [](Runtime& runtime, Ref function) { Player::of(runtime).onError = std::move(function); })
      .function("quitRequested()", [](Runtime& runtime) { return Player::of(runtime).quitRequested; })
      .function("hasPhysics()", [](World& world) { return world.hasPhysics; })
      .function("collectGui()", [](World& world) { world.objectsRemoved(); })
      .function("assetPath(name)",
                [](World& world, Text name) { return world.game().assets().pathOfName(name); })
      .function("click(id)", click)
      .function("tickGui()",
                [](World& world) {
                  if (const auto manager = gui::Gui::managerOf(world)) manager->tick(1e-6);
                })
      .function("setScreen(window, scale)",
                [](World& world, Text window, Text scale) {
                  world.setScreen({{"window", std::string(window)}, {"scale", std::string(scale)}});
                })
      .function("environment(name)",
                [](Text name) {
                  const char* value = std::getenv(std::string(name).c_str());
                  return value != nullptr ? std::optional<Text>(value) : std::nullopt;
                })
      .function("helpers()",
                [](Call& call) {
                  lua_newtable(call.lua());
                  addFunctions(call.lua(), *luaApi().find("vocabulary"));
                  return Pushed{1};
                })
      .function("key(target, down)",
                [](World& world, Text target, bool down) { world.injectKey(target, down); })
      .function("axisNamed(name)", [](Text name) { return padAxisNamed(name); })
      .function("moveAxis(axis, value)", [](World& world, int axis, float value) {
        // SDL's events carry 16 bits.
        world.devices().injectPadAxis(axis, std::trunc(value * INT16_MAX) / INT16_MAX);
      });
}

}  // namespace

void pushNatives(lua_State* lua) {
  static Section natives("native", Section::Place::hidden, Fidelity::real);
  bindLua(natives);
  bindProcess(natives);
  bindWorld(natives);
  lua_newtable(lua);
  addFunctions(lua, natives);
  lua_pushcfunction(lua, openMetatable);
  setRawField(lua, -2, "getmetatable");
}

}  // namespace testd::stand_in

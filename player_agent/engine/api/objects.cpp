#include <fmt/core.h>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

Component* componentOf(World& world, Text id, Text name) {
  const GameObject* object = world.objects().find(id);
  const ComponentType* type = findComponentTypeForScripts(name);
  return object != nullptr && type != nullptr ? object->find(type->name) : nullptr;
}

Component* scriptOf(World& world, Text id) {
  const GameObject* object = world.objects().find(id);
  return object != nullptr ? object->find(scriptType()) : nullptr;
}

/// Implements world.getTransform and the similar getters. Each binding stores its component type's name.
Component* namedComponentOf(Call& call, World& world, Text id) {
  return componentOf(world, id, call.binding().property);
}

/// As in Orkige, a prefab that is missing or an id that is taken gives false. A broken prefab raises.
bool spawn(Call& call, World& world, Text path, Text id) {
  GameData& game = world.game();
  if (!game.content().exists(path)) {
    call.warn(fmt::format("there is no prefab '{}'", path));
    return false;
  }
  const Runtime::Entry entry(world, world.runtime().testScope());
  // Only an instance that a scene placed remembers its prefab.
  const bool made =
      world.objects().addInstance(game.prefab(std::string(path)), "", std::string(id)) != nullptr;
  world.objects().announce();
  return made;
}

void setStatic(Call& call, Transform& transform, bool wanted) {
  const auto differs = [&](const GameObject* other) {
    return other != nullptr && other->transform() != nullptr && other->transform()->isStatic != wanted;
  };
  const GameObject& object = transform.object();
  if (transform.isStatic == wanted) return;
  if (wanted ? differs(object.parent()) : std::ranges::any_of(object.children(), differs))
    return call.warn("a static object needs a static parent, so Orkige ignores this");
  transform.isStatic = wanted;
}

Component* siblingOf(Table self, Text name) {
  rawField(self.lua, self.index, "gameObject");
  const auto* object = dynamic_cast<GameObject*>(Exposed::at(self.lua, -1));
  if (object == nullptr) throw ScriptError("self:getComponent(name): call it on a script's self with ':'");
  if (!object->alive()) throw ScriptError(object->deadText());
  return componentOf(object->world(), object->id(), name);
}

bool setParent(GameObject& object, Text id) {
  GameObject* parent = object.world().objects().find(id);
  return (id.empty() || parent != nullptr) && object.setParent(parent, GameObject::Keep::worldPose);
}

List<std::string> childIds(GameObject& object) {
  std::vector<std::string> ids;
  for (const GameObject* child : object.children()) ids.push_back(child->id());
  return {std::move(ids)};
}

void bindWorld(Api& api) {
  Section& table = api.table("world", Fidelity::real);
  table.function("exists(id)", [](World& world, Text id) { return world.objects().find(id) != nullptr; })
      .function("get(id)", [](World& world, Text id) { return world.objects().find(id); })
      .function("getComponent(id, name)", componentOf);
  for (const auto& [signature, component] : {std::pair{"getTransform(id)", "transform"},
                                             {"getRigidBody(id)", "rigidbody"},
                                             {"getSprite(id)", "sprite"},
                                             {"getLevel(id)", "level"},

                                             {"getModel(id)", "model"},
                                             {"getParticles(id)", "particles"},
                                             {"getCamera(id)", "camera"},
                                             {"getSound(id)", "sound"},
                                             {"getAnimation(id)", "animation"},
                                             {"getBoneAttach(id)", "boneAttach"},
                                             {"getAtmosphere(id)", "atmosphere"},
                                             {"getWorldText(id)", "worldtext"}}) {
    table.function(signature, namedComponentOf).bindings.back().property = component;
  }
  table.function("getScript(id)", scriptOf)
      .note("Its first script of any kind. `getComponent` finds only a plain `ScriptComponent`.")
      .function("findByTag(tag)",
                [](World& world, Text tag) { return List<GameObject*>{world.objects().tagged(tag)}; })
      .note("A list, sorted by id, inactive objects included.")
      .function("spawn(prefabPath, id)", spawn)
      .note("At once. False if the prefab is missing or the id is taken.")
      .function("despawn(id)", [](World& world, Text id) { return world.objects().despawnById(id); })
      .note("Before the next component updates. Its children move up a level. False if it is already due.")
      .function("loadScene(path)", [](World& world, Text path) { world.requestScene(std::string(path)); })
      .note("At the end of the frame. Ends all tasks, timers and tweens, but not the test.")
      .function("setTimeScale(scale)",
                [](World& world, float scale) { world.timeScale = scale > 0 ? std::min(scale, 1e6F) : 0; })
      .function("getTimeScale()", [](World& world) { return world.timeScale; });
}

}  // namespace

void bindObjects(Api& api) {
  bindWorld(api);

  api.hiddenType("self", Fidelity::real)
      .note(
          "The table that a script's hooks get. It has `id`, `gameObject`, `script`, the script's "
          "`properties`, and "
          "whichever of `transform`, `rigidbody`, `particles`, `sprite`, `model`, `animation`, `boneAttach`, "
          "`decal`, `line`, `anim`, `shape` and `worldtext` its object has at `init`.")
      .function("getComponent(self, name)", siblingOf);

  api.type("GameObject", Fidelity::real)
      .field("id", [](GameObject& object) { return object.id(); })
      .method("getObjectID()", [](GameObject& object) { return object.id(); })
      .method("getParentId()",
              [](GameObject& object) { return object.parent() != nullptr ? object.parent()->id() : ""; })
      .method("getParent()", [](GameObject& object) { return object.parent(); })
      .method("getChildIds()", childIds)
      .method("getPrefabRef()", [](GameObject& object) { return object.prefab; })
      .method("setParent(id)", setParent)
      .note("Keeps the world pose; `\"\"` makes a root. False for an unknown id or a cycle.")
      .method("setActive(active)", [](GameObject& object, bool active) { object.setActive(active); })
      .method("isActiveSelf()", [](GameObject& object) { return object.activeSelf(); })
      .method("isActiveInHierarchy()", [](GameObject& object) { return object.activeInHierarchy(); })
      .method("setPersistent(persistent)",
              [](GameObject& object, bool persistent) { object.persistent = persistent; })
      .method("isPersistent()", [](GameObject& object) { return object.persistent; })
      .method("hasTag(tag)", [](GameObject& object, Text tag) { return object.hasTag(tag); })
      .method("addTag(tag)", [](GameObject& object, Text tag) { object.addTag(tag); })
      .method("removeTag(tag)", [](GameObject& object, Text tag) { object.removeTag(tag); });

  api.type(Transform::typeName, Fidelity::real)
      .method("getPosition()", [](Transform& t) { return t.local.position; })
      .method("setPosition(position)", [](Transform& t, Vec3 position) { t.editLocal().position = position; })
      .accessors("Orientation Scale")
      .method("getWorldPosition()", [](Transform& t) { return t.inWorld().position; })
      .method("setWorldPosition(position)", [](Transform& t, Vec3 position) { t.setWorldPosition(position); })
      .method("getWorldOrientation()", [](Transform& t) { return t.inWorld().orientation; })
      .method("setWorldOrientation(orientation)",
              [](Transform& t, Quat orientation) { t.setWorldOrientation(normalised(orientation)); })
      .method("getWorldScale()", [](Transform& t) { return t.inWorld().scale; })
      .getter("getStaticFlag()", "static")
      .method("setStaticFlag(static)", setStatic)
      .method("teleport(position, orientation)",
              [](Transform& t, Vec3 position, Quat orientation) {
                t.teleport({position, orientation});
              })
      .note("Sets the world pose, and moves every body in the subtree there, at rest.");
}

}  // namespace testd::engine

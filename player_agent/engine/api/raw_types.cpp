// The types that Orkige's reflection exposes to Lua in addition to its scripting API.
#include "player_agent/engine/api/presentation.h"
#include "player_agent/engine/presentation/templates.h"
#include "player_agent/engine/world/runtime.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

class ObjectManager final : public System {
 public:
  using System::System;
  [[nodiscard]] ObjectStore& objects() const { return world().objects(); }
  [[nodiscard]] std::string_view luaType() const override { return "GameObjectManager"; }
};

constexpr const char* noNativeEvents =
    "the engine's C++ events do not exist here; scripts have the `events` table";

Section& refuseConstructor(Section& type, const char* why) {
  type.refuseFunctions("()", why).bindings.back().form = Binding::Form::constructor;
  return type;
}

bool deleteObject(ObjectManager& manager, Text id) {
  GameObject* object = manager.objects().find(id);
  const Runtime::Entry entry(manager.world(), manager.world().runtime().testScope());
  if (object != nullptr) manager.objects().remove({share(*object)});
  return object != nullptr;
}

void bindObjectManager(Api& api) {
  api.type("GameObjectManager", Fidelity::real)
      .function("getSingleton()", [](World& world) { return &world.system<ObjectManager>(); })
      .method("objectExists(id)",
              [](ObjectManager& manager, Text id) { return manager.objects().find(id) != nullptr; })
      .method("getGameObject(id)", [](ObjectManager& manager, Text id) { return manager.objects().find(id); })
      .method("createGameObject(id)",
              [](ObjectManager& manager, Text id) {
                return manager.objects().find(id) == nullptr ? &manager.objects().create(std::string(id))
                                                             : nullptr;
              })
      .method("delGameObject(id)", deleteObject)
      .refuseMethods("addGameObject", "no object exists outside a world; createGameObject makes one inside")
      .refuseMethods("enableEvent disableEvent", noNativeEvents);
}

/// Adds the globals that are only empty tables.
void bindBareNames(Api& api) {
  Section& globals = api.globals(Fidelity::model);
  const auto add = [&](const std::string& name) {
    globals.constants(name.c_str(), {})
        .note("Only the name: an empty table. A component's methods are on its handle.");
  };
  for (const Text name :
       split("SoundManager SoundSource MusicStream FrameEventData MouseEventData DragEventData "
             "TouchEventData GestureEventData AccelerationEventData GameObjectComponent "
             "GameObjectHandle DecalComponent LightComponent SpriteAnimationComponent TileComponent "
             "WaterComponent",
             ' ')) {
    add(std::string(name));
  }
  for (const ComponentType& type : componentTypes()) {
    if (!type.shortName.empty()) add(std::string(type.name) + "Handle");
  }
}

}  // namespace

void bindRawTypes(Api& api) {
  api.type("GameObject", Fidelity::model)
      .method(
          "saveTemplate(path)",
          [](GameObject& object, Text path) { return object.world().system<Templates>().save(object, path); })
      .note(
          "Keeps its components' properties in the world; no file is written. False for a path outside the "
          "project.")
      .method(
          "loadTemplate(path)",
          [](GameObject& object, Text path) { return object.world().system<Templates>().load(object, path); })
      .note(
          "Applies what `saveTemplate` has kept. False if nothing is there; a file of the project is "
          "refused.");

  bindObjectManager(api);

  for (const char* manager : {"EventManager", "GlobalEventManager"}) {
    refuseConstructor(api.type(manager, Fidelity::refused), noNativeEvents)
        .refuseFunctions("getSingleton", noNativeEvents)
        .refuseMethods("addListener delListener bind trigger", noNativeEvents);
  }
  refuseConstructor(api.type("Event", Fidelity::refused), noNativeEvents)
      .refuseMethods("getType getData setData", noNativeEvents);
  refuseConstructor(api.type("EventType", Fidelity::refused), noNativeEvents);

  constexpr const char* noReflection = "the engine's C++ reflection does not exist here";
  refuseConstructor(api.type("Object", Fidelity::refused), noReflection)
      .refuseMethods("getObjectID", noReflection);
  refuseConstructor(api.type("TypeInfo", Fidelity::refused), noReflection);
  refuseConstructor(api.type("XMLArchive", Fidelity::refused),
                    "scripts open no files; they have `data` and `save`");

  bindBareNames(api);
}

}  // namespace testd::engine

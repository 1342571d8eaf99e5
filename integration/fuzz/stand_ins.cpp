// What the parsers' sources name of the rest of the engine, which the fuzzer does not link.

#include <algorithm>
#include <cstdlib>

#include "player_agent/engine/components/component_types.h"
#include "player_agent/engine/world/job.h"
#include "player_agent/engine/world/world.h"

// No handle is ever made.
testd::Ref::~Ref() {
  if (owner_ != nullptr) std::abort();
}

namespace testd::engine {

/// Between them, these have a property of every kind.
const std::vector<ComponentType>& componentTypes() {
  using enum Kind;
  static const std::vector<ComponentType> types{
      {.name = "ScriptComponent", .properties = {{"script", asset}, {"enabled", boolean}}},
      {.name = "TransformComponent", .properties = {{"position", vector}, {"orientation", quaternion}}},
      {.name = "RigidBodyComponent",
       .properties = {{"bodyType", integer}, {"mass", number}, {"layer", text}}},
      {.name = "SpriteComponent", .properties = {{"tint", colour}, {"texture", asset}}},
      {.name = "ParticleComponent", .properties = {{"rate", number}, {"maxParticles", integer}}},
      {.name = "LineComponent", .properties = {{"pointCount", integer}}},
      {.name = "SoundComponent"}};
  return types;
}

const ComponentType* findComponentType(std::string_view name) {
  const auto& types = componentTypes();
  const auto found = std::find_if(types.begin(), types.end(), [&](auto& each) { return each.name == name; });
  return found != types.end() ? &*found : nullptr;
}

const ComponentType& scriptType() { return componentTypes().front(); }

const PropertySpec* ComponentType::property(std::string_view propertyName) const {
  const auto found = std::find_if(properties.begin(), properties.end(),
                                  [&](auto& each) { return each.name == propertyName; });
  return found != properties.end() ? &*found : nullptr;
}

std::string Exposed::deadText() const { std::abort(); }

void World::keyPressed(int /*code*/) { std::abort(); }
void World::pointed(Phase /*phase*/, Vec2 /*point*/) { std::abort(); }
void World::typed(std::string_view /*text*/) { std::abort(); }

void checkRoom(size_t /*count*/, const char* /*what*/) { std::abort(); }

}  // namespace testd::engine

#include "player_agent/engine/components/component_types.h"

#include <fmt/core.h>

#include "player_agent/engine/components/animation.h"
#include "player_agent/engine/components/atmosphere.h"
#include "player_agent/engine/components/followers.h"
#include "player_agent/engine/components/line.h"
#include "player_agent/engine/components/particles.h"
#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/components/sounds.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/search.h"
#include "player_agent/lua/sandbox.h"

namespace testd::engine {
namespace {

template <class T>
std::shared_ptr<Component> make() {
  return std::make_shared<T>();
}

PropertySpec within(double least, double most, PropertySpec spec) {
  spec.least = least;
  spec.most = most;
  return spec;
}

PropertySpec atLeast(double least, PropertySpec spec) {
  spec.least = least;
  return spec;
}

PropertySpec untweened(PropertySpec spec) {
  spec.tweens = false;
  return spec;
}

PropertySpec file(std::string_view name, PropertySpec::IfMissing ifMissing, std::string_view initial = "") {
  PropertySpec spec(name, Kind::asset, initial);
  spec.ifMissing = ifMissing;
  return spec;
}

std::vector<ComponentType> listTypes() {
  using enum Kind;
  using enum PropertySpec::IfMissing;
  const std::string_view placed = Transform::typeName;
  const std::string_view white = "1 1 1 1";
  const PropertySpec enabled{"enabled", boolean, "1"};
  const PropertySpec zOrder = within(-40, 40, {"zOrder", integer});
  const auto choice = [](std::string_view name, std::string_view initial = "") {
    return untweened({name, integer, initial});
  };
  // clang-format off
  return {
      {Script::typeName, "script", false, "", {{"script", asset}, enabled}, make<Script>},
      {Transform::typeName, "transform", true, "",
       {{"position", vector}, {"orientation", quaternion}, {"scale", vector, "1 1 1"}, {"static", boolean}},
       make<Transform>},
      {RigidBody::typeName, "rigidbody", true, placed,
       {choice("bodyType", "2"), choice("shapeType"), {"halfExtents", vector, "0.5 0.5 0.5"},
        {"radius", number, "0.5"}, {"halfHeight", number, "0.5"}, {"mass", number, "1"},
        {"friction", number, "0.5"}, {"restitution", number}, {"shapeAsset", asset}, {"planar", boolean},
        {"layer", text, "Default"}, {"isSensor", boolean}, {"linear_velocity", vector},
        {"angular_velocity", vector}, enabled},
       make<RigidBody>},
      {"LevelComponent", "level", false, "",
       {{"cols", integer, "1"}, {"rows", integer, "1"}, {"goalSlot", integer}, {"par", integer},
        {"tileSize", number, "1"}, {"originX", number}, {"originY", number}}},
      {"TileComponent", "", false, "", {{"openEdges", integer}, {"sourceAssetId", text}}},
      {"SpriteComponent", "sprite", true, placed,
       {{"width", number}, {"height", number}, {"u0", number}, {"v0", number}, {"u1", number, "1"},
        {"v1", number, "1"}, {"tint", colour, white}, {"flipX", boolean}, {"flipY", boolean}, zOrder,
        file("texture", cleared), enabled}},
      {"ModelComponent", "model", true, placed,
       {file("mesh", cleared), file("material", kept), {"castShadows", boolean, "1"},
        {"receiveShadows", boolean, "1"}, {"tint", colour, white}, {"emissiveBoost", colour, "0 0 0 1"}, enabled}},
      {"CameraComponent", "camera", false, placed,
       {choice("projectionMode"), choice("fitMode"), atLeast(0.001, {"orthoSize", number, "5"}),
        atLeast(0, {"designWidth", number, "10"}), atLeast(0, {"designHeight", number, "10"}),
        atLeast(0, {"followDamping", number, "0.15"}), {"followTarget", text}, {"followOffset", vector}, enabled},
       make<Camera>},
      {"ParticleComponent", "particles", true, placed,
       {file("texture", kept), {"emitOnStart", boolean, "1"}, untweened({"rate", number, "20"}),
        untweened({"burstCount", integer, "24"}), untweened({"duration", number}), {"looping", boolean, "1"},
        untweened({"lifetimeMin", number, "0.6"}), untweened({"lifetimeMax", number, "1"}),
        untweened({"atlasFrameMin", integer}), untweened({"atlasFrameMax", integer}),
        {"maxParticles", integer, "256"}, {"space3D", boolean}, {"worldSpace", boolean, "1"},
        {"emissionVolume", integer}, {"volumeExtents", vector}, {"gravity3D", vector, "0 -9.8 0"}, {"wind", vector},
        {"direction3D", vector, "0 1 0"}, {"stretch", number}, {"flutterAmplitude", number},
        {"flutterFrequency", number}, {"additive", boolean, "1"}, enabled},
       make<Particles>},
      {"AnimationComponent", "animation", true, "ModelComponent",
       {{"speed", number, "1"}, {"defaultAnimation", text}, {"clip", text}, {"clipTime", number},
        {"clipLoop", boolean, "1"}, {"paused", boolean}, enabled},
       make<Animation>},
      {"AtmosphereComponent", "atmosphere", false, "",
       {{"sky", boolean, "1"}, {"fog", boolean, "1"}, {"preset", text, "day"}, atLeast(0, {"skyPower", number, "1"}),
        atLeast(0, {"ambientPower", number, "1"}), atLeast(0, {"density", number, "0.47"}),
        atLeast(0, {"sunPower", number, "1.6"}), atLeast(0, {"fogDensity", number}), {"skyColour", colour, white},
        {"fogColour", colour, white}, enabled},
       make<Atmosphere>},
      {"BoneAttachComponent", "boneAttach", true, placed,
       {{"target", text}, {"bone", text}, {"offset", vector}, {"followRotation", boolean, "1"},
        {"followScale", boolean}, enabled},
       make<BoneAttach>},
      {"DecalComponent", "decal", true, placed,
       {file("texture", kept, "decal_mark.png"), {"sizeX", number, "2"}, {"sizeZ", number, "2"},
        {"projectionDepth", number, "4"}, {"opacity", number, "1"}, {"lifetime", number},
        {"fadeDuration", number, "0.5"}, enabled}},
      {"LightComponent", "", false, placed,
       {choice("type"), {"colour", colour, white}, {"intensity", number, "1"}, {"range", number, "20"},
        {"innerAngle", number, "30"}, {"outerAngle", number, "40"}, {"castsShadows", boolean}, enabled}},
      {"LineComponent", "line", true, placed,
       {choice("mode"), {"colour", colour, white}, {"depthTest", boolean, "1"}, untweened({"pointCount", integer}),
        enabled},
       make<Line>},
      {"SoundComponent", "sound", false, placed, {enabled}, make<Sounds>},
      {"SpriteAnimationComponent", "", false, "SpriteComponent",
       {{"gridColumns", integer, "1"}, {"gridRows", integer, "1"}, {"defaultClip", text}, enabled}},
      {"VectorAnimationComponent", "anim", true, placed,
       {file("animation", cleared), {"clip", text}, {"speed", number, "1"}, {"playing", boolean, "1"},
        {"transitionTime", number}, {"tint", colour, white}, {"scale", number, "1"}, {"edgeSoftness", number}, zOrder,
        enabled},
       make<VectorAnimation>},
      {"VectorShapeComponent", "shape", true, placed,
       {file("shape", cleared), {"tint", colour, white}, {"scale", number, "1"}, {"edgeSoftness", number}, zOrder,
        {"softBody", boolean}, {"wobbleStiffness", number}, {"wobbleDamping", number}, {"wobbleAmount", number},
        {"squashAmount", number}, {"morphClip", integer, "-1"}, {"morphSpeed", number, "1"}, {"morphLoop", boolean},
        enabled}},
      {"WaterComponent", "", false, placed,
       {{"sizeX", number, "20"}, {"sizeZ", number, "20"}, {"deepColour", colour, "0.02 0.1 0.18 1"},
        {"shallowColour", colour, "0.1 0.36 0.48 1"}, {"opacity", number, "0.72"}, {"waveScale", number, "6"},
        {"waveSpeed", number, "0.04"}, {"waveHeight", number}, {"fresnelPower", number, "1"},
        file("normalTexture", kept, "water_normal.png"), {"receiveShadows", boolean, "1"},
        {"screenSpaceRefraction", boolean}, {"refractionStrength", number, "0.02"}, {"planarReflection", boolean},
        {"reflectionStrength", number, "1"}, enabled}},
      {"WorldTextComponent", "worldtext", true, placed,
       {{"text", text}, {"size", number, "1"}, {"billboard", boolean, "1"}, {"colour", colour, white},
        enabled}},
  };
  // clang-format on
}

}  // namespace

const PropertySpec* ComponentType::property(std::string_view propertyName) const {
  return findBy(properties, &PropertySpec::name, propertyName);
}

const PropertySpec& ComponentType::require(std::string_view propertyName) const {
  const PropertySpec* spec = property(propertyName);
  if (spec == nullptr) throw ScriptError(fmt::format("{} has no property '{}'", name, propertyName));
  return *spec;
}

const std::vector<ComponentType>& componentTypes() {
  static const std::vector<ComponentType> types = listTypes();
  return types;
}

const ComponentType* findComponentType(std::string_view name) {
  return findBy(componentTypes(), &ComponentType::name, name);
}

const ComponentType* findComponentTypeForScripts(std::string_view name) {
  for (const ComponentType& type : componentTypes()) {
    if (!type.shortName.empty() && (type.shortName == name || type.name == name)) return &type;
  }
  return nullptr;
}

const ComponentType& scriptType() { return componentTypes().front(); }

}  // namespace testd::engine

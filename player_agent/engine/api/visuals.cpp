#include <fmt/core.h>

#include "player_agent/engine/api/presentation.h"
#include "player_agent/engine/components/line.h"
#include "player_agent/engine/components/particles.h"
#include "player_agent/engine/presentation/media.h"

namespace testd::engine {
namespace {

std::string textOf(const Component& component, Text property) {
  return component.getAs<std::string>(property);
}

Vec2 renderedSize(const Component& sprite) {
  Vec2 size(sprite.getAs<double>("width"), sprite.getAs<double>("height"));
  if (size.x > 0 && size.y > 0) return size;
  const Vec2 pixels = sprite.world().system<Media>().textureSize(textOf(sprite, "texture")).value_or(Vec2(1));
  if (size.x > 0) return {size.x, size.x * pixels.y / pixels.x};
  if (size.y <= 0) size.y = 1;
  return {size.y * pixels.x / pixels.y, size.y};
}

bool loadFromAtlas(Call& call, Component& sprite, Text atlas, Text region) {
  const std::string text = sprite.world().system<Media>().bytes(atlas);
  const auto files = linesWithKey(text, "texture");
  if (files.empty() || files.back().empty() || linesWithKey(text, region).empty()) {
    call.warn(text.empty() ? fmt::format("the atlas '{}' is not in the project", atlas)
                           : fmt::format("the atlas '{}' has no texture or no region '{}'", atlas, region));
    return false;
  }
  sprite.set("texture", std::string(files.back()[0]));
  return !textOf(sprite, "texture").empty();
}

void bindSprite(Api& api) {
  Section& sprite = api.type("SpriteComponent", Fidelity::model);
  sprite.setter("loadSprite(texture)", "texture")
      .note("With no such file there is no sprite, and a warning.")
      .method("loadSpriteFromAtlas(atlas, region)", loadFromAtlas)
      .note("Takes the atlas's texture. False if the atlas or the region is missing.")
      .method("removeSprite()", [](Component& self) { self.set("texture", std::string()); })
      .method("hasSprite()", [](Component& self) { return !textOf(self, "texture").empty(); })
      .getter("getTextureName()", "texture")
      .setter("setSpriteVisible(visible)", "enabled")
      .getter("isSpriteVisible()", "enabled")
      .method("setSize(width, height)",
              [](Component& self, float width, float height) {
                self.set("width", double{width});
                self.set("height", double{height});
              })
      .getter("getWidth()", "width")
      .getter("getHeight()", "height")
      .method("getRenderedWidth()", [](Component& self) { return renderedSize(self).x; })
      .method("getRenderedHeight()", [](Component& self) { return renderedSize(self).y; })
      .note(
          "A side that is not set follows from the shape of the PNG, or of a square for any other texture. "
          "With neither set, the height is 1.")
      .method("setUVRect(u0, v0, u1, v1)",
              [](Component& self, double u0, double v0, double u1, double v1) {
                self.set("u0", u0);
                self.set("v0", v0);
                self.set("u1", u1);
                self.set("v1", v1);
              })
      .setter("setTint(r, g, b, a)", "tint")
      .method("setFlip(x, y)",
              [](Component& self, bool x, bool y) {
                self.set("flipX", x);
                self.set("flipY", y);
              })
      .getter("getFlipX()", "flipX")
      .getter("getFlipY()", "flipY");
  sprite.accessors("ZOrder").note("Clamped to -40..40.");
}

int morphCount(Component& shape) {
  const auto& file = shape.world().system<Media>().vectorShape(textOf(shape, "shape"));
  return file && shape.getAs<bool>("softBody") ? file->morphs : 0;
}

void bindShape(Api& api) {
  Section& shape = api.type("VectorShapeComponent", Fidelity::model);
  shape
      .note(
          "No outline is tessellated or deformed: it has no triangles or control points, and is always at "
          "rest.")
      .setter("loadShape(name)", "shape")
      .method("removeShape()", [](Component& self) { self.set("shape", std::string()); })
      .getter("getShapeName()", "shape")
      .method("hasShape()", [](Component& self) { return !textOf(self, "shape").empty(); })
      .setter("setTint(r, g, b, a)", "tint")
      .accessors("Scale EdgeSoftness")
      .setter("setShapeVisible(visible)", "enabled")
      .getter("isShapeVisible()", "enabled")
      .setter("setSoftBodyEnabled(enabled)", "softBody")
      .getter("isSoftBodyEnabled()", "softBody")
      .method("impulse(x, y, size)", checkOnly<Component&, float, float, float>)
      .method("playMorph(index, speed, loop)", checkOnly<Component&, int, float, bool>)
      .method("stopMorph()", checkOnly<Component&>)
      .method("getMorphTargetCount()", morphCount)
      .method("getTriangleCount()", always<0, Component&>)
      .method("getControlPointCount()", always<0, Component&>)
      .method("getDeformDisplacement()", [](Component&) { return 0.0; })
      .method("getSquash()", [](Component&) { return 0.0; })
      .method("isDeforming()", always<false, Component&>);
  shape.accessors("ZOrder").note("Clamped to -40..40.");
}

void bindParticles(Api& api) {
  api.type("ParticleComponent", Fidelity::model)
      .note("A particle has only a lifetime. An emitter without a texture does not run.")
      .method("burst(count?)", [](Particles& self, OrZero<int> count) { return self.burst(count.value); })
      .note("Gives how many there was room for. 0 means the emitter's own burst count.")
      .method("start()", [](Particles& self) { self.restart(); })
      .method("stop()", [](Particles& self) { self.setEmitting(false); })
      .method("setEmitting(emitting)", [](Particles& self, bool emitting) { self.setEmitting(emitting); })
      .method("isEmitting()", [](Particles& self) { return self.emitting(); })
      .method("getLiveCount()", [](Particles& self) { return self.liveCount(); })
      .setter("setTexture(texture)", "texture")
      .getter("getTextureName()", "texture");
}

void bindLine(Api& api) {
  api.type("LineComponent", Fidelity::model)
      .method("beginPoints()", [](Line& line) { line.begin(); })
      .method("addPoint(x, y, z)", [](Line& line, float, float, float) { line.add(); })
      .method("commitPoints()", [](Line& line) { line.commit(); })
      .method("clearPoints()",
              [](Line& line) {
                line.begin();
                line.commit();
              })
      .getter("getPointCount()", "pointCount")
      .accessors("Mode DepthTest")
      .setter("setColour(r, g, b, a)", "colour")
      .setter("setLineVisible(visible)", "enabled")
      .getter("isLineVisible()", "enabled")
      .method("hasMesh()", always<true, Line&>)
      .method("getVertexCount()", [](Line& line) { return line.vertexCount(); })
      .method("getRebuildCount()", [](Line& line) { return line.rebuildCount(); })
      .note("Counts the commits that changed the number of vertices.");
}

bool ownsAtmosphere(Component& atmosphere) {
  for (const auto& object : atmosphere.world().objects().all()) {
    const Component* each = object->find(atmosphere.type());
    if (each != nullptr && object->activeInHierarchy()) return each == &atmosphere;
  }
  return false;
}

void bindCamera(Api& api) {
  api.type("CameraComponent", Fidelity::model)
      .enumeration("ProjectionMode", "PM_PERSPECTIVE PM_ORTHOGRAPHIC")
      .enumeration("FitMode", "FM_HEIGHT FM_WIDTH FM_EXPAND")
      .accessors(
          "ProjectionMode FitMode OrthoSize DesignWidth DesignHeight FollowDamping FollowTarget FollowOffset")
      .method("follow(id, damping)",
              [](Component& camera, Text id, float damping) {
                camera.set("followTarget", std::string(id));
                camera.set("followDamping", damping > 0 ? double{damping} : 0.0);
              })
      .note(
          "Moves the RenderCamera's node in X and Y, with `damping` as the time constant; 0 snaps. With no "
          "target it drifts to a place behind the component's object.")
      .method("stopFollow()", [](Component& camera) { camera.set("followTarget", std::string()); });
}

}  // namespace

void bindVisuals(Api& api) {
  bindSprite(api);
  bindParticles(api);
  bindShape(api);
  bindLine(api);
  bindCamera(api);

  api.type("ModelComponent", Fidelity::model)
      .note("With no such mesh there is no model, and a warning.")
      .setter("loadModel(mesh)", "mesh")
      .getter("getCurrentModelFileName()", "mesh")
      .setter("setMaterialReference(material)", "material")
      .getter("getMaterialFileName()", "material")
      .setter("setTint(r, g, b)", "tint")
      .setter("setEmissiveBoost(r, g, b)", "emissiveBoost");

  api.type("WorldTextComponent", Fidelity::model)
      .accessors("Text Size Billboard")
      .setter("setColour(r, g, b, a)", "colour")
      .setter("setTextVisible(visible)", "enabled")
      .getter("isTextVisible()", "enabled");

  api.type("AtmosphereComponent", Fidelity::model)

      .accessors("Enabled Sky Fog Preset SkyPower AmbientPower Density SunPower FogDensity")
      .setter("setSkyColour(r, g, b)", "skyColour")
      .setter("setFogColour(r, g, b)", "fogColour")
      .method("isAtmosphereOwner()", ownsAtmosphere)
      .note("True for the oldest one whose object is active.");
}

}  // namespace testd::engine

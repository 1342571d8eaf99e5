#include "player_agent/engine/formats/scene_file.h"

#include <fmt/core.h>

#include <array>
#include <climits>

#include "player_agent/engine/formats/archive.h"
#include "player_agent/engine/search.h"

namespace testd::engine {
namespace {

constexpr int sceneVersion = 7;

std::vector<PropertyRecord> readProperties(ArchiveCursor& in) {
  return readList(in, "the number of properties", [&] {
    PropertyRecord record{.name = in.text("a property's name")};
    in.integer("a property's kind");
    record.text = in.text("a property's value");
    record.assetId = in.text("a property's asset id");
    return record;
  });
}

/// A particle block holds unnamed values, not records. This reads the ones that a script can observe.
std::vector<PropertyRecord> readParticles(ArchiveCursor& in) {
  PropertyRecord texture{.name = "texture", .text = in.text("the particles' texture")};
  texture.assetId = in.attribute("assetId");
  const bool emits = in.flag("emitOnStart");
  const double rate = in.number("the emission rate");
  const int burst = in.integer("the burst count");
  std::vector<PropertyRecord> records{texture,
                                      {"emitOnStart", emits ? "1" : "0"},
                                      {"rate", fmt::format("{}", rate)},
                                      {"burstCount", std::to_string(burst)}};
  // Each setting's position among the values that follow.
  constexpr std::array<std::pair<int, const char*>, 9> later{{{0, "duration"},
                                                              {1, "looping"},
                                                              {2, "lifetimeMin"},
                                                              {3, "lifetimeMax"},
                                                              {29, "atlasFrameMin"},
                                                              {30, "atlasFrameMax"},
                                                              {31, "maxParticles"},
                                                              {34, "space3D"},
                                                              {36, "emissionVolume"}}};
  int place = 0;
  for (const auto& [wanted, name] : later) {
    for (; place <= wanted && !in.atEnd(); ++place) {
      std::string text = in.text("a setting of the particles");
      if (place == wanted) records.push_back({name, std::move(text)});
    }
  }
  return records;
}

/// A line's points follow its properties. A script can observe only how many there are.
PropertyRecord readPoints(ArchiveCursor& in) {
  const size_t count = in.count("the number of points");
  for (size_t point = 0; point < count; ++point) {
    for (const char* what : {"a point's x", "a point's y", "a point's z"}) in.number(what);
  }
  return {"pointCount", std::to_string(count)};
}

ComponentRecord readComponent(ArchiveCursor& in) {
  ComponentRecord component{.type = in.text("a component's type"), .line = in.line()};
  ArchiveCursor block = in.block("a component's block");
  if (component.type == "SoundComponent") return component;
  block.count("the block's attribute count");
  block.text("the block's name");
  component.properties = component.type == "ParticleComponent" ? readParticles(block) : readProperties(block);
  if (component.type == "LineComponent" && !block.atEnd()) component.properties.push_back(readPoints(block));
  return component;
}

OverrideRecord readOverride(ArchiveCursor& in) {
  OverrideRecord record{.child = in.text("an overridden child's id")};
  record.components = readList(in, "the number of overridden components", [&] {
    return ComponentRecord{in.text("a component's type"), in.line(), readProperties(in)};
  });
  return record;
}

ObjectRecord readObject(ArchiveCursor& in, bool inPrefab) {
  ObjectRecord object{.id = in.text("an object's id"), .line = in.line()};
  object.persistent = !inPrefab && in.attribute("persistent") == "1";
  object.parent = in.text("its parent's id");
  object.active = in.flag("whether it is active");
  if (!inPrefab) object.tags = readList(in, "the number of tags", [&] { return in.text("a tag"); });
  object.prefab = in.text("its prefab's path");
  object.prefabAssetId = in.attribute("assetId");
  if (!object.prefab.empty()) {
    if (inPrefab)
      throw in.error("a prefab cannot hold an instance of another ('" + object.prefab + "')",
                     "unpack it in the editor");
    object.suppressed =
        readList(in, "the number of suppressed children", [&] { return in.text("a suppressed child's id"); });
    object.overrides = readList(in, "the number of overrides", [&] { return readOverride(in); });
  }
  object.components = readList(in, "the number of components", [&] { return readComponent(in); });
  return object;
}

}  // namespace

SceneFile readScene(const Content& content, const std::string& path) {
  Archive archive(content, path, "orkige.oscene", sceneVersion, sceneVersion);
  ArchiveCursor& in = archive.cursor();
  return {path, "", readList(in, "the number of objects", [&] { return readObject(in, false); })};
}

SceneFile readPrefab(const Content& content, const std::string& path) {
  Archive archive(content, path, "orkige.oprefab", INT_MIN, 1);
  ArchiveCursor& in = archive.cursor();
  SceneFile prefab{path, in.text("the root's id")};
  const int rootLine = in.line();
  prefab.objects = readList(in, "the number of objects", [&] { return readObject(in, true); });
  if (findBy(prefab.objects, &ObjectRecord::id, prefab.root) == nullptr) {
    throw InputError(
        fmt::format("{}:{}: the root '{}' is none of the prefab's objects", path, rootLine, prefab.root));
  }
  return prefab;
}

}  // namespace testd::engine

#include <cmath>
#include <set>

#include "integration/fuzz/targets.h"
#include "player_agent/engine/formats/catalog.h"
#include "player_agent/engine/formats/media_files.h"
#include "player_agent/engine/formats/vector_shape.h"
#include "player_agent/engine/game/blueprint.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/atlas.h"
#include "player_agent/engine/gui/layout_file.h"
#include "player_agent/engine/gui/typesetting.h"
#include "player_agent/engine/locale/xliff.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/input_targets.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/error.h"

namespace testd::fuzz {
namespace {

using namespace engine;

/// A project in which every file holds the same bytes.
class Everywhere final : public Content {
 public:
  explicit Everywhere(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] FileRead read(std::string_view /*path*/, size_t /*limit*/) const override {
    return {.bytes = std::string(bytes_)};
  }
  [[nodiscard]] Listing list(std::string_view /*folder*/) const override {
    return {.files = {"scripts/probe.component.lua"}};
  }

 private:
  std::string_view bytes_;
};

template <class Refusal, class Body>
void unlessRefused(Body body) {
  try {
    body();
  } catch (const Refusal& refusal) {
    require(*refusal.what() != '\0', "a refusal says why");
  }
}

bool isFinite(Vec2 pair) { return std::isfinite(pair.x) && std::isfinite(pair.y); }

void check(const Blueprint& blueprint) {
  std::set<std::string_view> ids;
  for (const Blueprint::Object& object : blueprint.objects)
    require(!object.id.empty() && ids.insert(object.id).second, "each object has an id of its own");
  for (const Blueprint::Block& block : blueprint.blocks)
    require(block.type != nullptr && block.object < ids.size(), "a block has a type and an object");
}

GameData gameOf(std::string_view input) {
  return {Project{.content = std::make_shared<Everywhere>(input)}, RunSettings{}};
}

}  // namespace

void scene(std::string_view input) {
  unlessRefused<InputError>([&] {
    GameData game = gameOf(input);
    SceneFile file = readScene(game.content(), "scenes/main.oscene");
    // The input cannot be a prefab as well.
    for (ObjectRecord& object : file.objects) object.prefab.clear();
    check(makeBlueprint(game, file));
  });
}

void prefab(std::string_view input) {
  unlessRefused<InputError>([&] {
    const std::string path = "assets/thing.oprefab";
    GameData game = gameOf(input);
    const Blueprint& made = game.prefab(path);
    check(made);
    const ComponentRecord moved{.type = "TransformComponent", .properties = {{"position", "1 2 3"}}};
    const std::vector<ObjectRecord> instances{
        {.id = "Changed", .prefab = path, .overrides = {{made.objects.back().id, {moved}}}},
        {.id = "Cut", .prefab = path, .suppressed = {made.objects[made.objects.size() / 2].id}}};
    check(makeBlueprint(game, {"scenes/main.oscene", "", instances}));
  });
}

void config(std::string_view input) {
  const Everywhere content(input);
  unlessRefused<InputError>([&] { readManifest(content, "project.orkproj"); });
  unlessRefused<InputError>([&] { readLevels(content, "levels.olevels"); });
  unlessRefused<InputError>([&] {
    const Layers layers = readLayers(content, "physics.olayers");
    const size_t count = layers.names.size();
    require(count > 0 && layers.matrix.size() == count * count, "each pair of layers has a cell");
  });
}

void inputTarget(std::string_view input) {
  const std::string_view target = input.substr(0, input.find('\n'));
  std::vector<InputAction> actions = defaultActions();
  if (target.size() < input.size()) {
    unlessRefused<InputError>(
        [&] { actions = readActions(Everywhere(input.substr(target.size() + 1)), "input.oactions"); });
  }
  // Only a key going down reaches the world, and none does here.
  std::max_align_t nowhere{};
  auto& world = reinterpret_cast<World&>(nowhere);
  ActionMap map(world, actions);
  Devices devices(world);

  unlessRefused<ScriptError>([&] {
    const int key = keyFor(target, map);
    require(key > 0 && key < keys::count, "a target's key is one that can be pressed");
  });
  for (const float value : {-1.0F, 0.0F, 0.4F, 1.0F}) {
    unlessRefused<ScriptError>([&] { moveAxis(target, value, map, devices); });
    map.snapshot(devices);
    for (const InputAction& action : actions)
      require(isFinite(map.state(action.name).value), "an action's value is finite");
  }
}

void layout(std::string_view input) {
  unlessRefused<ScriptError>([&] {
    for (const gui::LayoutSection& section : gui::parseLayout(input, "menu.oui")) {
      require(!section.type.empty(), "a section has a type");
      for (const auto& [key, text] : section.values) {
        const double number = section.number(key).value_or(section.flag(key).value_or(false) ? 1 : 0);
        require(std::isfinite(static_cast<float>(number)), "a layout's number fits a float");
        require(isFinite(section.pair(key).value_or(Vec2(0))), "a layout's pair is finite");
      }
    }
  });
}

void atlas(std::string_view input) {
  unlessRefused<ScriptError>([&] {
    const auto parsed = gui::Atlas::parse(input, "ui.ogui");
    for (const auto& [name, size] : parsed.sprites) require(isFinite(size), "a sprite's size is finite");
    for (const auto& [index, font] : parsed.fonts) {
      require(isFinite({font.lineHeight, font.space}), "a font's metrics are finite");
      for (const auto& [code, advance] : font.advances)
        require(std::isfinite(advance), "an advance is finite");
      require(gui::Paragraph(parsed, font, 1, 1, input).lines(100).size() <= input.size() + 1,
              "markup has no more lines than bytes");
      size_t start = 0;
      for (const gui::Font::Line& line : font.lines(input, 100))
        require(std::exchange(start, line.start) <= line.start && start <= input.size(),
                "lines are in order");
    }
  });
}

void locale(std::string_view input) {
  unlessRefused<InputError>([&] {
    const Xliff xliff = readXliff(Everywhere(input), "loc/de.xlf");
    for (const auto& [key, text] : xliff.targets)
      require(xliff.sources.contains(key), "a target has a source");
  });
}

void media(std::string_view input) {
  const Vec2 size = pngSize(input).value_or(Vec2(1));
  require(isFinite(size) && size.x > 0 && size.y > 0, "an image has a size");
  const double seconds = oggSeconds(input).value_or(1);
  require(std::isfinite(seconds) && seconds > 0, "a sound has a length");
  for (const auto& clips : {meshClips(input), vectorClips(input)}) {
    for (const Clip& clip : clips)
      require(std::isfinite(clip.seconds) && clip.seconds >= 0, "a clip has a length");
  }
  linesWithKey(input, "morph");
  parseVectorShape(input);
  unlessRefused<InputError>([&] {
    const Catalog catalog = Catalog::parse(input, "shop.ocatalog");
    for (const auto& [storeId, id] : catalog.byStoreId)
      require(catalog.products.contains(id), "what is sold is a product");
  });
}

}  // namespace testd::fuzz

#include "player_agent/engine/game/blueprint.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "player_agent/engine/components/component_types.h"
#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/search.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

class Builder {
 public:
  Builder(GameData& game, const SceneFile& file) : game_(game), file_(file) { made_.root = file.root; }

  Blueprint build() {
    size_t components = 0;
    for (const ObjectRecord& record : file_.objects) components += record.components.size();
    made_.blocks.reserve(components);
    made_.objects.reserve(file_.objects.size());
    lines_.reserve(file_.objects.size());
    for (const ObjectRecord& record : file_.objects) {
      const size_t object =
          addObject({record.id, record.parent, record.active, record.persistent, record.tags}, record.line);
      if (!record.prefab.empty()) addInstance(object, record);
      for (const ComponentRecord& component : record.components) {
        if (!addBlock(object, component)) throw unknownType(component);
      }
    }
    return std::move(made_);
  }

 private:
  [[nodiscard]] InputError errorAt(int line, const std::string& problem, const std::string& hint = "") const {
    return InputError(fmt::format("{}:{}: {}", file_.path, line, problem), hint);
  }

  [[nodiscard]] InputError unknownType(const ComponentRecord& component) const {
    return errorAt(
        component.line,
        fmt::format("the component type '{0}' is not built in, and there is no scripts/**/{0}.component.lua",
                    component.type),
        didYouMean(component.type, game_.componentNames(), "add the script, or remove the component"));
  }

  size_t addObject(Blueprint::Object object, int line) {
    if (object.id.empty()) throw errorAt(line, "an object has an empty id");
    if (const auto [first, isNew] = lines_.emplace(object.id, line); !isNew) {
      throw errorAt(line,
                    fmt::format("the id '{}' is taken by the object at line {}", object.id, first->second),
                    "give each object an id of its own");
    }
    if (made_.objects.size() >= limits::thingsPerWorld) {
      throw errorAt(
          line, fmt::format("there are more than {} objects, the limit of a world", limits::thingsPerWorld));
    }
    made_.objects.push_back(std::move(object));
    return made_.objects.size() - 1;
  }

  /// Each test that loads the scene repeats its warnings, so only the first few are kept.
  void warn(std::string message) {
    constexpr size_t maxWarnings = 20;
    if (made_.warnings.size() < maxWarnings && std::ranges::count(made_.warnings, message) == 0)
      made_.warnings.push_back(std::move(message));
  }

  /// Returns false for an unknown component type.
  bool addBlock(size_t object, const ComponentRecord& record) {
    Blueprint::Block block{object, game_.componentType(record.type), record.type};
    if (block.type == nullptr) return false;
    for (const PropertyRecord& property : record.properties) {
      const PropertySpec* spec = block.type->property(property.name);
      if (spec == nullptr) {
        if (block.type == &scriptType()) block.declared.push_back(property);
        continue;
      }
      const std::string text =
          spec->kind == Kind::asset ? game_.assetReference(property.text, property.assetId) : property.text;
      // An empty path must not clear the script that a script kind implies.
      if (text.empty() && property.name == "script" && block.name != block.type->name) continue;
      if (!text.empty() && !tryParse(spec->kind, text)) {
        warn(fmt::format("{}:{}: {} of '{}' is \"{}\", {}", file_.path, record.line, property.name,
                         made_.objects[object].id, text.substr(0, 80), fateOf(spec->kind, text)));
      }
      block.values.emplace_back(property.name, parseValue(spec->kind, text));
    }
    made_.blocks.push_back(std::move(block));
    return true;
  }

  /// Searches the project's root, the scene's folder and that folder's parent. Returns "" if not found.
  [[nodiscard]] std::string findPrefab(const ObjectRecord& instance) const {
    const std::string named = game_.assetReference(instance.prefab, instance.prefabAssetId);
    if (!isProjectRelative(named)) {
      throw errorAt(instance.line,
                    fmt::format("the prefab '{}' {}", named, game_.content().read(named, 0).problem));
    }
    const std::filesystem::path folder = std::filesystem::path(file_.path).parent_path();
    for (const std::filesystem::path& path :
         {std::filesystem::path(named), folder / named, folder.parent_path() / named}) {
      if (game_.content().exists(path.native())) return path;
    }
    return "";
  }

  static std::unordered_set<std::string_view> suppressedWithSubtrees(const Blueprint& prefab,
                                                                     const ObjectRecord& instance) {
    std::unordered_set<std::string_view> gone(instance.suppressed.begin(), instance.suppressed.end());
    gone.erase(prefab.root);
    gone.erase("");
    addDescendants(prefab, gone);
    return gone;
  }

  void addInstance(size_t root, const ObjectRecord& instance) {
    const std::string path = findPrefab(instance);
    made_.objects[root].prefab = game_.assetReference(instance.prefab, instance.prefabAssetId);
    if (path.empty()) {
      made_.warnings.push_back(fmt::format("{}:{}: the prefab '{}' was not found, so '{}' has nothing of it",
                                           file_.path, instance.line, instance.prefab, instance.id));
      return;
    }

    const Blueprint& prefab = game_.prefab(path);
    for (const std::string& warning : prefab.warnings) warn(warning);
    const auto gone = suppressedWithSubtrees(prefab, instance);
    std::unordered_map<std::string, size_t> placed{{prefab.root, root}};
    for (Blueprint::Object child : prefab.objects) {
      if (child.id == prefab.root || gone.contains(child.id)) continue;
      const std::string local = std::exchange(child.id, instanceId(prefab, instance.id, child.id));
      child.parent = instanceId(prefab, instance.id, child.parent);
      placed[local] = addObject(std::move(child), instance.line);
    }
    for (const Blueprint::Block& block : prefab.blocks) {
      const auto target = placed.find(prefab.objects[block.object].id);
      if (target != placed.end()) made_.blocks.emplace_back(block).object = target->second;
    }
    for (const OverrideRecord& change : instance.overrides) {
      const auto target = placed.find(change.child);
      if (target == placed.end()) continue;
      for (const ComponentRecord& component : change.components) addBlock(target->second, component);
    }
  }

  GameData& game_;
  const SceneFile& file_;
  Blueprint made_;
  std::unordered_map<std::string, int> lines_;
};

}  // namespace

bool Blueprint::hasBody() const { return findBy(blocks, &Block::name, RigidBody::typeName) != nullptr; }

std::string instanceId(const Blueprint& prefab, const std::string& instance, const std::string& local) {
  return local == prefab.root || local.empty() ? instance : instance + "/" + local;
}

void addDescendants(const Blueprint& blueprint, std::unordered_set<std::string_view>& ids) {
  if (ids.empty()) return;
  std::unordered_map<std::string_view, std::vector<std::string_view>> children;
  for (const Blueprint::Object& object : blueprint.objects) {
    if (object.id != blueprint.root) children[object.parent].push_back(object.id);
  }
  std::vector<std::string_view> pending(ids.begin(), ids.end());
  while (!pending.empty()) {
    const std::string_view parent = pending.back();
    pending.pop_back();
    for (const std::string_view child : children[parent]) {
      if (ids.insert(child).second) pending.push_back(child);
    }
  }
}

Blueprint makeBlueprint(GameData& game, const SceneFile& file) { return Builder(game, file).build(); }

}  // namespace testd::engine

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/check/files.h"
#include "player_agent/engine/components/component_types.h"
#include "player_agent/engine/formats/scene_file.h"
#include "player_agent/engine/game/blueprint.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/search.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::engine::check {
namespace {

class ObjectCheck {
 public:
  ObjectCheck(const Names& names, const std::string& path)
      : names_(names),
        game_(names.game),
        path_(path),
        source_(game_.content().read(path, limits::sceneBytes).bytes) {}

  Findings run() {
    const bool isScene = path_.ends_with(".oscene");
    const Blueprint& blueprint = isScene ? game_.scene(path_) : game_.prefab(path_);
    std::vector<std::string> ids;
    for (const Blueprint::Object& object : blueprint.objects) ids.push_back(object.id);
    const std::set<std::string_view> known(ids.begin(), ids.end());
    for (const ObjectRecord& object : (isScene ? readScene : readPrefab)(game_.content(), path_).objects) {
      if (!object.parent.empty() && !known.contains(object.parent))
        add(object.line, object.parent, missingAmong("parent", "the parent", object.parent, ids));
      // The blueprint warns of a prefab that it did not find in any of the places where Orkige looks.
      const std::string prefix = fmt::format("{}:{}: the prefab", path_, object.line);
      if (std::ranges::any_of(blueprint.warnings, [&](const auto& each) { return each.starts_with(prefix); }))
        add(object.line, object.prefab, names_.resolve(Named::path, object.prefab));
      for (const ComponentRecord& component : object.components) check(component);
      for (const OverrideRecord& change : object.overrides) {
        for (const ComponentRecord& component : change.components) check(component);
      }
    }
    return std::move(found_);
  }

 private:
  void add(int from, const std::string& value, std::optional<Problem> problem) {
    if (problem) found_.push_back({path_, lineOf(source_, '"' + value + '"', from), std::move(*problem)});
  }

  void check(const ComponentRecord& component) {
    const ComponentType* type = game_.componentType(component.type);
    if (type == nullptr)
      return add(component.line, component.type, names_.resolve(Named::property, component.type));
    for (const PropertyRecord& property : component.properties) {
      const PropertySpec* spec = type->property(property.name);
      if (spec != nullptr) {
        add(component.line, property.text, problemOf(*spec, property));
      } else if (type == &scriptType()) {
        add(component.line, property.name, undeclared(component, property.name));
      } else if (auto problem = names_.resolve(Named::property, component.type, property.name)) {
        // Orkige skips a property that it does not know, and it knows some that no script can reach.
        problem->isError = false;
        if (problem->message.find("did you mean") != std::string::npos)
          add(component.line, property.name, problem);
      }
    }
  }

  /// Orkige ignores a value that the script has no property for, as after a rename.
  std::optional<Problem> undeclared(const ComponentRecord& component, const std::string& name) {
    std::string script = game_.scriptOfKind(component.type);
    const PropertyRecord* given = findBy(component.properties, &PropertyRecord::name, "script");
    if (given != nullptr && !given->text.empty()) script = game_.assetReference(given->text, given->assetId);
    const auto [entry, isNew] = declared_.try_emplace(script);
    if (const FileRead read = isNew ? game_.content().read(script, limits::scriptBytes) : FileRead();
        isNew && read)
      entry->second = propertiesDeclaredIn(read.bytes);
    const auto& known = entry->second;
    if (!known || std::ranges::count(*known, name) > 0) return std::nullopt;
    return Problem{
        "property",
        fmt::format("{} declares no property '{}', so this value is ignored; {}", script, name,
                    didYouMean(name, *known,
                               known->empty() ? "it declares none" : "it declares " + join(*known, ", "))),
        false};
  }

  std::optional<Problem> problemOf(const PropertySpec& spec, const PropertyRecord& property) {
    if (property.text.empty()) return std::nullopt;
    if (spec.name == "layer") return names_.resolve(Named::layer, property.text);
    if (spec.kind == Kind::asset)
      return names_.resolve(spec.name == "script" ? Named::path : Named::asset,
                            game_.assetReference(property.text, property.assetId));
    if (tryParse(spec.kind, property.text)) return std::nullopt;
    const bool isPose = spec.name == "position" || spec.name == "orientation" || spec.name == "scale";
    return Problem{
        isPose ? "pose" : "property",
        fmt::format("{} is \"{}\", {}", spec.name, property.text, fateOf(spec.kind, property.text)),
        !parseLeniently(spec.kind, property.text)};
  }

  const Names& names_;
  GameData& game_;
  const std::string path_;
  const std::string source_;
  /// The properties of each script, if they are known.
  NameMap<std::optional<std::vector<std::string>>> declared_;
  Findings found_;
};

}  // namespace

Findings checkObjects(const Names& names, const std::string& path) { return ObjectCheck(names, path).run(); }

}  // namespace testd::engine::check

#include "player_agent/engine/game/game_data.h"

#include <fmt/core.h>

#include <filesystem>

#include "player_agent/engine/components/component_types.h"
#include "player_agent/engine/game/blueprint.h"
#include "player_agent/engine/search.h"
#include "player_agent/lua/memory_meter.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

/// Reads a file once, however its path is spelled, so that no test can grow the cache beyond the project's
/// files.
template <class Read>
const Blueprint& cached(NameMap<std::unique_ptr<const Blueprint>>& cache, GameData& game,
                        const std::string& path, Read read) {
  if (const auto* known = findIn(cache, path)) return **known;
  const Unmetered unmetered;
  const std::string normal = isProjectRelative(path)
                                 ? std::filesystem::path(withForwardSlashes(path)).lexically_normal().string()
                                 : path;
  if (const auto* known = findIn(cache, normal)) return **known;
  auto made = std::make_unique<const Blueprint>(makeBlueprint(game, read(game.content(), normal)));
  return *(cache[normal] = std::move(made));
}

/// Warns about the parts of the game that a smoke run does not reach.
void appendSmokeWarnings(const Project& project, const std::vector<Level>& levels,
                         std::vector<std::string>& warnings) {
  const Manifest& manifest = project.manifest;
  if (const std::string target = lookup(manifest.settings, "native.target"); !target.empty()) {
    warnings.push_back(
        fmt::format("{}: the setting native.target names '{}', whose C++ is not run here, so this run "
                    "checks only the scenes and the Lua scripts",
                    manifest.file, target));
  }
  for (size_t index = 0; index < levels.size(); ++index) {
    if (project.content->exists(levels[index].scene)) continue;
    warnings.push_back(fmt::format("{}: level {} names the scene '{}', which is not in the project",
                                   lookup(manifest.settings, "levels"), index, levels[index].scene));
  }
}

}  // namespace

GameData::GameData(Project project, RunSettings settings)
    : project_(std::move(project)), settings_(std::move(settings)), assets_(*project_.content) {
  // A check reports each of these as a finding, and goes on without the file.
  const auto read = [&](const char* key, const char* fallback, auto& field, auto reader) {
    try {
      if (const auto path = configFile(key, fallback); !path.empty()) field = reader(content(), path);
    } catch (const InputError&) {
      if (!settings_.check) throw;
    }
  };
  read("input.actions", "the default actions apply", actions_, readActions);
  read("physics.layers", "there is one layer", layers_, readLayers);
  read("levels", "there are no levels", levels_, readLevels);
  if (settings_.check) warnings_.clear();
  findScriptKinds();
  gatherCvars();
  if (settings_.smokeFrames > 0)
    appendSmokeWarnings(project_, settings_.check ? std::vector<Level>() : levels_, warnings_);
  try {
    if (!manifest().mainScene.empty()) scene(manifest().mainScene);
  } catch (const InputError&) {
    if (!settings_.check) throw;
    project_.manifest.mainScene.clear();
  }
}

GameData::~GameData() = default;

std::string GameData::configFile(const char* key, const char* fallback) {
  std::string path = lookup(manifest().settings, key);
  if (path.empty() || content().exists(path)) return path;
  warnings_.push_back(
      fmt::format("{}: the setting {} names '{}', which {}; as in Orkige, {}", manifest().file, key, path,
                  isProjectRelative(path) ? "does not exist" : "is outside the project", fallback));
  return "";
}

void GameData::findScriptKinds() {
  constexpr std::string_view suffix = ".component.lua";
  for (const std::string& path : content().list("scripts").files) {
    if (!path.ends_with(suffix)) continue;
    std::string_view name = fileNameOf(path);
    name.remove_suffix(suffix.size());
    if (componentType(name) == nullptr) {
      scriptKinds_.emplace(name, path);
      continue;
    }
    warnings_.push_back(fmt::format("{} is no component kind: the name '{}' is taken by {}", path, name,
                                    lookup(scriptKinds_, name, "a built-in type")));
  }
}

void GameData::gatherCvars() {
  const auto takeWithPrefix = [this](const StringMap& from, std::string_view prefix) {
    for (const auto& [key, value] : from) {
      if (key.starts_with(prefix)) cvarOverrides_[key.substr(prefix.size())] = value;
    }
  };
  takeWithPrefix(settings_.environment, "ORKIGE_CVAR_");
  cvarOverrides_.insert(settings_.environment.begin(), settings_.environment.end());
  takeWithPrefix(manifest().settings, "cvar.");
  const std::string list = environment("ORKIGE_CVARS");
  for (const std::string_view entry : split(list, ',')) {
    const size_t equals = entry.find('=');
    if (equals != std::string_view::npos)
      cvarOverrides_[std::string(trim(entry.substr(0, equals)))] = trim(entry.substr(equals + 1));
  }
}

const Blueprint& GameData::scene(const std::string& path) { return cached(scenes_, *this, path, readScene); }

const Blueprint& GameData::prefab(const std::string& path) {
  return cached(prefabs_, *this, path, readPrefab);
}

const ComponentType* GameData::componentType(std::string_view name) const {
  return scriptKinds_.contains(name) ? &scriptType() : findComponentType(name);
}

std::vector<std::string> GameData::componentNames() const {
  std::vector<std::string> names = keysOf(scriptKinds_);
  for (const ComponentType& type : componentTypes()) names.emplace_back(type.name);
  return names;
}

std::string GameData::assetReference(const std::string& text, std::string_view id) {
  std::string path = assets_.pathOfId(id);
  if (path.empty()) return text;
  return path.ends_with(".lua") || path.ends_with(".oprefab") ? path : std::string(fileNameOf(path));
}

}  // namespace testd::engine

#pragma once

#include <memory>
#include <string>
#include <vector>

#include "player_agent/engine/formats/config_files.h"
#include "player_agent/engine/game/assets.h"
#include "proto/project/project.h"
#include "proto/results/settings.h"

namespace testd::engine {

struct Blueprint;
struct ComponentType;

/// The parsed content of a project's files, read once for all worlds of a run. No test can change it.
class GameData {
 public:
  /// Reads the files that the manifest names. Throws InputError with the file, the line and the cause.
  GameData(Project project, RunSettings settings);
  GameData(const GameData&) = delete;
  GameData& operator=(const GameData&) = delete;
  ~GameData();

  [[nodiscard]] const Content& content() const { return *project_.content; }
  [[nodiscard]] const RunSettings& settings() const { return settings_; }
  [[nodiscard]] const Manifest& manifest() const { return project_.manifest; }
  /// One of the ORKIGE_ variables that came with the run; "" if it is not set.
  [[nodiscard]] std::string environment(std::string_view name) const {
    return lookup(settings_.environment, name);
  }

  [[nodiscard]] const std::vector<InputAction>& actions() const { return actions_; }
  [[nodiscard]] const Layers& layers() const { return layers_; }
  [[nodiscard]] const std::vector<Level>& levels() const { return levels_; }
  /// Texts that replace the defaults of cvars when those are registered.
  [[nodiscard]] const StringMap& cvarOverrides() const { return cvarOverrides_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  Assets& assets() { return assets_; }

  /// The result stays valid for as long as this object. Throws InputError.
  const Blueprint& scene(const std::string& path);
  const Blueprint& prefab(const std::string& path);

  /// Returns the built-in type of that name, the script type if `name` is a script kind, or null.
  [[nodiscard]] const ComponentType* componentType(std::string_view name) const;
  /// The path of a script kind's file; "" for any other name.
  [[nodiscard]] std::string scriptOfKind(std::string_view name) const { return lookup(scriptKinds_, name); }
  [[nodiscard]] std::vector<std::string> componentNames() const;

  /// Resolves an asset's id to a path (scripts, prefabs) or a bare name. An unknown id gives `text`.
  std::string assetReference(const std::string& text, std::string_view id);

 private:
  /// The file that a manifest's setting names, or "" if the default applies.
  std::string configFile(const char* key, const char* fallback);
  void findScriptKinds();
  void gatherCvars();

  Project project_;
  RunSettings settings_;
  Assets assets_;
  std::vector<std::string> warnings_;
  std::vector<InputAction> actions_ = defaultActions();
  Layers layers_;
  std::vector<Level> levels_;
  StringMap cvarOverrides_;
  StringMap scriptKinds_;
  NameMap<std::unique_ptr<const Blueprint>> scenes_;
  NameMap<std::unique_ptr<const Blueprint>> prefabs_;
};

}  // namespace testd::engine

#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "player_agent/engine/check/calls.h"
#include "player_agent/engine/check/finding.h"
#include "proto/base/string_map.h"

namespace testd::engine {
class GameData;
}

namespace testd::engine::check {

/// Everything that a project has a name for. Files that cannot be read are left out.
class Names {
 public:
  explicit Names(GameData& of);

  /// Says what is wrong if nothing has this name. For a property, `name` is the component and `next` the
  /// property.
  [[nodiscard]] std::optional<Problem> resolve(Named kind, std::string_view name,
                                               std::string_view next = "") const;

  /// Whether a script of the game has a function of this name, so that a call of it need not be the engine's.
  [[nodiscard]] bool isOwnFunction(std::string_view name) const { return functions_.contains(name); }
  /// The atlases that scripts give to a GuiManager, or else all that the project has.
  [[nodiscard]] const std::vector<std::string>& atlases() const { return atlases_; }
  /// The source text of each translation's key.
  [[nodiscard]] const StringMap& sources() const { return sources_; }
  /// The keys that each language other than the source has a text for.
  [[nodiscard]] const NameMap<StringMap>& translations() const { return translations_; }

  GameData& game;

 private:
  using Set = std::set<std::string, std::less<>>;

  void readScript(std::string_view source);
  void readFile(const std::string& path);
  [[nodiscard]] std::optional<Problem> resolveFile(Named kind, std::string_view name) const;
  [[nodiscard]] std::optional<Problem> resolveProperty(std::string_view type, std::string_view name) const;

  std::vector<std::string> files_;
  std::vector<std::string> atlases_;
  Set sprites_;
  Set things_;
  Set functions_;
  /// The actions that a script asks about with hasAction.
  Set optionalActions_;
  StringMap sources_;
  NameMap<StringMap> translations_;
};

/// Returns an error that `what`, such as "the layer", is missing, with the nearest of `known`.
Problem missingAmong(const char* rule, std::string_view what, std::string_view name,
                     const std::vector<std::string>& known);

}  // namespace testd::engine::check

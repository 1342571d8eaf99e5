#pragma once

#include <optional>
#include <string>

#include "player_agent/engine/game/orkige_assets.h"
#include "proto/base/string_map.h"

namespace testd {
class Content;
}

namespace testd::engine {

/// Finds a project's files by asset id and by bare name. Each index is built when it is first needed.
class Assets {
 public:
  explicit Assets(const Content& content) : content_(content) {}

  /// The path of the file whose .orkmeta has this id; "" if there is none.
  std::string pathOfId(std::string_view id);

  /// Resolves an asset's name to a path, or "" if there is no such file. A name with a slash is a path
  /// already. A bare name means the first file of that name under assets/, or else directly in scenes/ or the
  /// project's folder.
  std::string pathOfName(std::string_view name);

  /// Whether Orkige's player finds the asset, in the project or among its own.
  bool resolves(std::string_view name) {
    return !name.empty() && (!pathOfName(name).empty() || comesWithOrkige(name));
  }

 private:
  const Content& content_;
  std::optional<StringMap> byId_;
  std::optional<StringMap> byName_;
};

/// Returns the part of `path` after the last slash.
std::string_view fileNameOf(std::string_view path);

}  // namespace testd::engine

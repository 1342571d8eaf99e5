#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "proto/base/string_map.h"
#include "proto/project/content.h"

namespace testd {

/// The parts of project.orkproj that a player reads.
struct Manifest {
  /// The manifest's own path in the project; empty if the project has none.
  std::string file;
  std::string name;
  /// This is empty if the manifest names no main scene.
  std::string mainScene;
  int mainSceneLine = 0;
  /// The settings in the first <Settings> element.
  StringMap settings;
};

/// Throws InputError with the file, the line and the cause.
Manifest readManifest(const Content& content, const std::string& path);

struct Project {
  /// The absolute path of the manifest, or of the folder if there is none. openProject accepts it.
  std::filesystem::path location;
  Manifest manifest;
  std::shared_ptr<const Content> content;

  [[nodiscard]] std::filesystem::path folder() const {
    return manifest.file.empty() ? location : location.parent_path();
  }
};

/// Whether the name ends in .orkproj, in any case.
bool isManifest(const std::filesystem::path& path);
/// Whether a folder holds a manifest of any name.
bool hasManifest(const std::filesystem::path& folder);

/// Takes a folder or a .orkproj file. A folder with tests/, or a LÖVE project, needs no manifest. Throws
/// InputError, also when the main scene is missing. The scene's contents are left for a player to check.
Project openProject(const std::filesystem::path& path);

/// Opens a project that has no local folder, so `location` stays empty. If `manifestFile` is empty, the
/// project is named `folderName`.
Project openProject(std::shared_ptr<const Content> content, const std::string& manifestFile,
                    const std::string& folderName);

}  // namespace testd

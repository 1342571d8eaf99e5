#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "proto/base/string_map.h"
#include "proto/project/content.h"

namespace testd {

/// What a player reads of project.orkproj.
struct Manifest {
  /// The manifest's own path in the project; empty if the project has none.
  std::string file;
  std::string name;
  /// Empty if there is none.
  std::string mainScene;
  int mainSceneLine = 0;
  /// Those of the first <Settings> element.
  StringMap settings;
};

/// Throws InputError with the file, the line and the cause.
Manifest readManifest(const Content& content, const std::string& path);

struct Project {
  /// Absolute: the manifest or, without one, the folder. openProject takes it.
  std::filesystem::path location;
  Manifest manifest;
  std::shared_ptr<const Content> content;

  [[nodiscard]] std::filesystem::path folder() const {
    return manifest.file.empty() ? location : location.parent_path();
  }
};

/// Takes a folder or a .orkproj file. A folder with tests/ needs no manifest. Throws InputError, also
/// when the main scene is missing; what that scene holds is for a player to judge.
Project openProject(const std::filesystem::path& path);

/// The same for a project that has no folder here, so `location` stays empty. With no `manifestFile`, its
/// name is `folderName`.
Project openProject(std::shared_ptr<const Content> content, const std::string& manifestFile,
                    const std::string& folderName);

}  // namespace testd

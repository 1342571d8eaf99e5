#pragma once

#include <string_view>
#include <vector>

namespace testd {

/// A file that `orkige-testd init` adds to a project, compiled into the program.
struct StarterFile {
  /// In the project.
  const char* path;
  std::string_view text;
};

/// A main scene and a manifest, which Orkige's own player needs before it opens a folder.
std::vector<StarterFile> newProjectFiles();
/// What any project for Orkige gets, and what one for LÖVE does.
std::vector<StarterFile> starterFiles();
std::vector<StarterFile> loveStarterFiles();

}  // namespace testd

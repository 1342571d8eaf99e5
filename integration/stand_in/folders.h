#pragma once

#include "proto/project/content.h"

namespace testd::stand_in {

/// A project's folder in which "PATH#ANYTHING.oscene" is another name for PATH. The engine parses a scene
/// once for each name, so a new name makes it read the file again.
class AliasedFolder final : public Content {
 public:
  explicit AliasedFolder(const std::filesystem::path& root) : folder_(root) {}

  [[nodiscard]] FileRead read(std::string_view path, size_t limit) const override {
    return folder_.read(path.ends_with(".oscene") ? path.substr(0, path.rfind('#')) : path, limit);
  }
  [[nodiscard]] Listing list(std::string_view folder) const override { return folder_.list(folder); }

 private:
  FolderContent folder_;
};

/// A project's folder as the engine reads the scripts of components from it. scripts.lua explains the prefix.
class ScriptFolder final : public Content {
 public:
  explicit ScriptFolder(const std::filesystem::path& root) : folder_(root) {}

  [[nodiscard]] FileRead read(std::string_view path, size_t limit) const override {
    FileRead file = folder_.readText(path, limit);
    file.bytes.insert(0, "local __standIn <close> = __standIn(_ENV); ");
    return file;
  }
  [[nodiscard]] Listing list(std::string_view folder) const override { return folder_.list(folder); }

 private:
  FolderContent folder_;
};

}  // namespace testd::stand_in

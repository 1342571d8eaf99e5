#pragma once

#include <algorithm>
#include <fstream>
#include <sstream>

#include "proto/project/content.h"

namespace testd::stand_in {

/// A project's folder. Like Orkige, it follows a symbolic link wherever that leads.
///
/// "PATH#ANYTHING.oscene" is another name for PATH. The engine parses a scene once for each name, so a new
/// name makes it read the file again.
class Folder final : public Content {
 public:
  /// `prefix` is put before the bytes of every file.
  explicit Folder(std::filesystem::path root, std::string prefix = "")
      : root_(std::move(root)), prefix_(std::move(prefix)) {}

  [[nodiscard]] FileRead read(std::string_view path, size_t /*limit*/) const override {
    if (path.ends_with(".oscene")) path = path.substr(0, path.rfind('#'));
    if (!isProjectRelative(path)) return {FileRead::Outcome::notRelative, "", "is not project-relative"};
    const std::ifstream file(root_ / path, std::ios::binary);
    if (!file || !std::filesystem::is_regular_file(root_ / path))
      return {FileRead::Outcome::notFound, "", "not found"};
    std::ostringstream bytes;
    bytes << prefix_ << file.rdbuf();
    return {.bytes = std::move(bytes).str()};
  }

  [[nodiscard]] Listing list(std::string_view folder) const override {
    Listing listing;
    std::error_code missing;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root_ / folder, missing)) {
      if (entry.is_regular_file()) listing.files.push_back(entry.path().lexically_relative(root_));
    }
    std::ranges::sort(listing.files);
    return listing;
  }

 private:
  std::filesystem::path root_;
  std::string prefix_;
};

}  // namespace testd::stand_in

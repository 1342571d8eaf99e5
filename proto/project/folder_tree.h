#pragma once

#include <filesystem>

#include "proto/project/file_tree.h"

struct stat;

namespace testd {

/// The names in a folder of this machine, as they are at each call.
class FolderTree final : public FileTree {
 public:
  /// `root` must exist.
  explicit FolderTree(const std::filesystem::path& root);

  [[nodiscard]] Node look(const std::string& path) const override;
  /// Also gives what lstat said, if that succeeded.
  [[nodiscard]] Node look(const std::string& path, struct stat& status) const;
  /// Sets errno when it gives nothing.
  [[nodiscard]] std::optional<std::vector<Child>> children(const std::string& folder) const override;

  /// Canonical, with a slash at its end.
  [[nodiscard]] const std::string& root() const { return root_; }

 private:
  [[nodiscard]] Node followLink(const std::string& absolute) const;

  std::string root_;
};

}  // namespace testd

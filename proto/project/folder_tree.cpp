#include "proto/project/folder_tree.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <memory>

namespace testd {

namespace fs = std::filesystem;

FolderTree::FolderTree(const fs::path& root) : root_(fs::canonical(root) / "") {}

Node FolderTree::look(const std::string& path) const {
  struct stat status {};
  return look(path, status);
}

Node FolderTree::look(const std::string& path, struct stat& status) const {
  const std::string absolute = root_ + path;
  if (::lstat(absolute.c_str(), &status) != 0) return {NodeKind::broken, errno};
  if (S_ISREG(status.st_mode)) return {NodeKind::file};
  if (S_ISLNK(status.st_mode)) return followLink(absolute);
  if (!S_ISDIR(status.st_mode)) return {NodeKind::special};
  const bool closed =
      ::faccessat(AT_FDCWD, absolute.c_str(), R_OK | X_OK, AT_EACCESS) != 0 && errno == EACCES;
  return closed ? Node{NodeKind::closedFolder, EACCES} : Node{NodeKind::folder};
}

Node FolderTree::followLink(const std::string& absolute) const {
  std::error_code problem;
  const fs::path end = fs::canonical(absolute, problem);
  if (problem) return {NodeKind::broken, problem.value()};
  const std::string asFolder = end / "";
  if (asFolder == root_) return {NodeKind::link};
  if (asFolder.starts_with(root_)) return {NodeKind::link, 0, end.native().substr(root_.size())};
  if (root_.starts_with(asFolder)) return {NodeKind::outsideAbove};
  return {fs::is_directory(end, problem) ? NodeKind::outsideFolder : NodeKind::outsideFile};
}

std::optional<std::vector<FileTree::Child>> FolderTree::children(const std::string& folder) const {
  const auto close = [](DIR* opened) { ::closedir(opened); };
  const std::unique_ptr<DIR, decltype(close)> stream(::opendir((root_ + folder).c_str()), close);
  if (!stream) return std::nullopt;
  std::vector<Child> found;
  while (true) {
    errno = 0;
    const dirent* entry = ::readdir(stream.get());
    if (entry == nullptr) break;
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") found.push_back({std::string(name), entry->d_type == DT_REG});
  }
  if (errno != 0) return std::nullopt;
  return found;
}

}  // namespace testd

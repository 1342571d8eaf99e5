#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/project/content.h"

namespace testd {

/// What stands at a path.
enum class NodeKind : uint8_t {
  file,
  folder,
  /// A folder that may not be listed, or not entered. Nothing in it can be read.
  closedFolder,
  /// A named pipe, a socket or a device.
  special,
  /// A symbolic link that ends in the project.
  link,
  /// Symbolic links that end elsewhere; the last at a folder that holds the project.
  outsideFile,
  outsideFolder,
  outsideAbove,
  /// Nothing, or a link that ends nowhere.
  broken,
};

struct Node {
  NodeKind kind = NodeKind::broken;
  /// Why it is broken or closed: an errno value.
  int error = 0;
  /// The real path at which a link ends. After `resolve`, the node's own.
  std::string path;

  /// Any kind of folder, in the project or out of it.
  [[nodiscard]] bool isFolder() const;
};

/// A project's names, wherever they are kept, and the rules by which every Content follows and lists
/// them. A real path is relative to the project and has no link, "." or empty segment; "" is the project.
class FileTree {
 public:
  struct Child {
    std::string name;
    /// Known to be neither a folder nor a link, which saves a `look`.
    bool isLeaf = false;
  };

  virtual ~FileTree() = default;

  /// What is at a real path, without following its last segment.
  [[nodiscard]] virtual Node look(const std::string& path) const = 0;

  /// In any order. Nothing if the folder cannot be listed.
  [[nodiscard]] virtual std::optional<std::vector<Child>> children(const std::string& folder) const = 0;

  /// Where `path`, which has no "..", ends; never at a `link`. It goes no further than a link out of the
  /// project, so the answer does not depend on what is behind one.
  [[nodiscard]] Node resolve(std::string_view path) const { return walk(path, true); }

  /// The real path of the regular file that Content::read is to read; or nothing, with `refusal` set.
  [[nodiscard]] std::optional<std::string> findFile(std::string_view path, FileRead& refusal) const;

  /// As Content::list.
  [[nodiscard]] Listing list(std::string_view folder) const;

 private:
  [[nodiscard]] Node walk(std::string_view path, bool followLinks) const;
};

/// `folder`/`name`, or `name` alone in "".
std::string childPath(std::string_view folder, std::string_view name);

/// All before the last slash, or "".
std::string_view parentPath(std::string_view path);

/// Whether a listing leaves out a folder at this path.
bool isSkippedFolder(std::string_view path);

/// What Content::read answers for an errno value, and for a file over its limit.
FileRead systemRefusal(int number);
FileRead sizeRefusal(uint64_t size, size_t limit);

}  // namespace testd

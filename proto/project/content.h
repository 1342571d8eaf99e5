#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "proto/base/string_map.h"

namespace testd {

/// The result of reading one file.
struct FileRead {
  enum class Outcome { ok, notRelative, notFound, outside, tooLarge, unreadable };

  Outcome outcome = Outcome::ok;
  std::string bytes;
  /// If the read failed, this is a phrase to put after the file's name, such as "not found".
  std::string problem;

  explicit operator bool() const { return outcome == Outcome::ok; }
};

struct Listing {
  /// The paths are relative to the project, and sorted bytewise.
  std::vector<std::string> files;
  /// Folders that are links out of the project, and so were not entered.
  std::vector<std::string> outsideLinks;
  /// Folders that could not be opened.
  std::vector<std::string> unreadable;
  /// The real paths of folders that were not entered because of their names.
  std::vector<std::string> skipped;
  /// Maps each file that was reached through a symbolic link to its real path.
  StringMap realPaths;
};

/// The only way to a project's files. No path leaves the project, through ".." or through a symbolic
/// link. Safe to call from any thread.
class Content {
 public:
  virtual ~Content() = default;

  /// Refuses a file of more than `limit` bytes without reading it.
  [[nodiscard]] virtual FileRead read(std::string_view path, size_t limit) const = 0;

  /// Every file under `folder` at any depth; "" is the whole project. Skips the folders that Orkige
  /// skips (builds, .orkige, .git, .svn, native/build*), and the files that macOS and Emacs put beside others
  /// (._*, .#*). A missing folder is empty.
  [[nodiscard]] virtual Listing list(std::string_view folder) const = 0;

  [[nodiscard]] bool exists(std::string_view path) const;

  /// Like `read`, for source text. It drops a UTF-8 byte order mark, and rejects UTF-16 and UTF-32.
  [[nodiscard]] FileRead readText(std::string_view path, size_t limit) const;
};

/// Returns false for a leading slash or backslash, a drive letter, a ".." segment or a NUL.
bool isProjectRelative(std::string_view path);

std::string withForwardSlashes(std::string_view path);

/// Returns the usual spelling of a project's path: "scenes/a.oscene" for ".\\scenes\\a.oscene".
std::string normalPath(std::string_view path);

/// Reads a text file outside any project, such as a config file. See Content::readText.
FileRead readFile(const std::filesystem::path& path, size_t limit);

class FolderTree;

/// A project in a folder of this machine.
class FolderContent final : public Content {
 public:
  /// `root` must exist.
  explicit FolderContent(const std::filesystem::path& root);

  [[nodiscard]] FileRead read(std::string_view path, size_t limit) const override;
  [[nodiscard]] Listing list(std::string_view folder) const override;

 private:
  std::shared_ptr<const FolderTree> tree_;
};

/// Returns `base` with more files, given by path. Each hides any file of `base` at its path.
std::shared_ptr<const Content> withAddedFiles(std::shared_ptr<const Content> base, StringMap files);

/// Whether this is a .lua file outside tests/, and not a *.editor.lua.
inline bool isGameScript(std::string_view path) {
  return path.ends_with(".lua") && !path.ends_with(".editor.lua") && !path.starts_with("tests/");
}

/// Whether this is one of busted's specs, which a LÖVE project runs.
inline bool isSpecFile(std::string_view path) {
  return path.starts_with("spec/") && path.ends_with("_spec.lua");
}

/// The file that starts a LÖVE game. It stands for the scene of each play-mode test there.
inline constexpr const char* loveMain = "main.lua";

/// Whether this file declares goals and invariants for `explore`.
inline bool isExploreFile(std::string_view path) {
  return path.starts_with("tests/") && path.ends_with(".explore.lua");
}

/// Whether `check` reads this file.
bool isChecked(std::string_view path);

}  // namespace testd

#include "proto/project/content.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "proto/base/encoding.h"
#include "proto/base/file.h"
#include "proto/base/text.h"
#include "proto/project/folder_tree.h"

namespace testd {
namespace {

namespace fs = std::filesystem;
using Outcome = FileRead::Outcome;

}  // namespace

std::string normalPath(std::string_view path) {
  return std::filesystem::path(withForwardSlashes(path)).lexically_normal();
}

std::string withForwardSlashes(std::string_view path) {
  std::string text(path);
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

bool isProjectRelative(std::string_view path) {
  const std::string plain = withForwardSlashes(path);
  if (plain.starts_with('/') || (plain.size() > 1 && plain[1] == ':')) return false;
  if (plain.find('\0') != std::string::npos) return false;
  return std::ranges::count(split(plain, '/'), "..") == 0;
}

bool Content::exists(std::string_view path) const {
  const Outcome outcome = read(path, 0).outcome;
  return outcome != Outcome::notFound && outcome != Outcome::notRelative;
}

FileRead Content::readText(std::string_view path, size_t limit) const {
  FileRead file = read(path, limit);
  if (const char* encoding = wideEncoding(file.bytes))
    return {Outcome::unreadable, "", std::string("is saved as ") + encoding + "; save it as UTF-8"};
  file.bytes.erase(0, file.bytes.size() - withoutByteOrderMark(file.bytes).size());
  return file;
}

FolderContent::FolderContent(const fs::path& root) : tree_(std::make_shared<FolderTree>(root)) {}

FileRead FolderContent::read(std::string_view path, size_t limit) const {
  FileRead file;
  const auto real = tree_->findFile(path, file);
  if (!real) return file;

  // The flags guard against a file that has just been replaced by a named pipe or a link.
  const Descriptor fd(
      ::open((tree_->root() + *real).c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW));
  struct stat status {};
  if (!fd || ::fstat(fd.get(), &status) != 0) return systemRefusal(errno);
  const auto size = static_cast<size_t>(status.st_size);
  if (size > limit) return sizeRefusal(size, limit);

  file.bytes.resize(size);
  size_t filled = 0;
  while (filled < size) {
    const ssize_t got = ::read(fd.get(), file.bytes.data() + filled, size - filled);
    if (got == 0) break;
    if (got < 0 && errno != EINTR) return systemRefusal(errno);
    if (got > 0) filled += static_cast<size_t>(got);
  }
  file.bytes.resize(filled);
  return file;
}

Listing FolderContent::list(std::string_view folder) const { return tree_->list(folder); }

FileRead readFile(const std::filesystem::path& path, size_t limit) {
  std::error_code problem;
  // The path may be a link to anywhere, as in a mounted secret.
  const std::filesystem::path real = std::filesystem::canonical(path, problem);
  if (problem) return {Outcome::notFound, "", "cannot be read: " + problem.message()};
  return FolderContent(real.parent_path()).readText(real.filename().native(), limit);
}

bool isChecked(std::string_view path) {
  constexpr std::array suffixes{".oscene",  ".oprefab", ".oui",     ".ogui",     ".olevels", ".oactions",
                                ".olayers", ".xlf",     ".orkproj", ".ocatalog", ".omat"};
  return isGameScript(path) ||
         std::ranges::any_of(suffixes, [&](const char* each) { return path.ends_with(each); });
}

}  // namespace testd

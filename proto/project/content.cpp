#include "proto/project/content.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>

#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/text.h"

namespace testd {
namespace {

namespace fs = std::filesystem;
using Outcome = FileRead::Outcome;

FileRead refusal(Outcome outcome, std::string problem) { return {outcome, "", std::move(problem)}; }

FileRead systemRefusal(int number) {
  if (number == ENOENT || number == ENOTDIR || number == ENAMETOOLONG) {
    return refusal(Outcome::notFound, "not found");
  }
  return refusal(Outcome::unreadable, "cannot be read: " + errnoText(number));
}

std::string withForwardSlashes(std::string_view path) {
  std::string text(path);
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

bool isSkipped(const fs::path& folder) {
  const std::string name = folder.filename();
  return name == "builds" || name == ".orkige" || name == ".git" || name == ".svn" ||
         (name.starts_with("build") && folder.parent_path().filename() == "native");
}

bool isUtf16(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) return true;
  // With no mark, ASCII text shows as every other byte being zero.
  return bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) && (bytes[0] == 0) == (bytes[2] == 0) &&
         (bytes[1] == 0) == (bytes[3] == 0);
}

}  // namespace

bool isProjectRelative(std::string_view path) {
  const std::string plain = withForwardSlashes(path);
  if (plain.starts_with('/') || (plain.size() > 1 && plain[1] == ':')) return false;
  if (plain.find('\0') != std::string::npos) return false;
  const auto segments = split(plain, '/');
  return std::find(segments.begin(), segments.end(), "..") == segments.end();
}

bool Content::exists(std::string_view path) const {
  const Outcome outcome = read(path, 0).outcome;
  return outcome != Outcome::notFound && outcome != Outcome::notRelative;
}

FileRead Content::readText(std::string_view path, size_t limit) const {
  FileRead file = read(path, limit);
  if (isUtf16(file.bytes)) return refusal(Outcome::unreadable, "is saved as UTF-16; save it as UTF-8");
  if (file.bytes.starts_with("\xEF\xBB\xBF")) file.bytes.erase(0, 3);
  return file;
}

FolderContent::FolderContent(const fs::path& root) : root_(fs::canonical(root) / "") {}

bool FolderContent::contains(const fs::path& canonical) const {
  return (canonical.native() + '/').starts_with(root_);
}

FileRead FolderContent::read(std::string_view path, size_t limit) const {
  if (!isProjectRelative(path)) {
    return refusal(Outcome::notRelative,
                   "is not a project-relative path (absolute paths and '..' are refused)");
  }
  std::error_code problem;
  fs::path real = fs::canonical(root_ + std::string(path), problem);
  if (problem) real = fs::canonical(root_ + withForwardSlashes(path), problem);
  if (problem) return systemRefusal(problem.value());
  if (!contains(real)) return refusal(Outcome::outside, "leaves the project through a symbolic link");

  // O_NONBLOCK, or opening a named pipe would wait for a writer.
  const Descriptor fd(::open(real.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!fd || ::fstat(fd.get(), &status) != 0) return systemRefusal(errno);
  if (S_ISDIR(status.st_mode)) return systemRefusal(ENOENT);
  if (!S_ISREG(status.st_mode)) return refusal(Outcome::unreadable, "is not a regular file");
  const auto size = static_cast<size_t>(status.st_size);
  if (size > limit) {
    return refusal(Outcome::tooLarge, fmt::format("is {} bytes, over the {} byte limit", size, limit));
  }

  FileRead file;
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

Listing FolderContent::list(std::string_view folder) const {
  Listing listing;
  if (!isProjectRelative(folder)) return listing;

  // Each folder is entered once, which ends link loops. Links come after real folders, so a file keeps
  // its real path; and the set is sorted, so the choice is the same on every machine.
  std::set<std::pair<bool, fs::path>> waiting{{false, fs::path(withForwardSlashes(folder))}};
  std::set<fs::path> entered;
  while (!waiting.empty()) {
    const fs::path current = waiting.extract(waiting.begin()).value().second;
    std::error_code problem;
    const fs::path real = fs::canonical(root_ / current, problem);
    if (problem || !fs::is_directory(real, problem) || !entered.insert(real).second) continue;
    if (!contains(real)) {
      listing.outsideLinks.push_back(current);
      continue;
    }
    for (fs::directory_iterator entry(real, problem), end; !problem && entry != end;
         entry.increment(problem)) {
      const fs::path path = current / entry->path().filename();
      std::error_code dangling;
      if (!entry->is_directory(dangling)) {
        listing.files.push_back(path);
        continue;
      }
      const bool isLink = entry->is_symlink(dangling);
      // A link to a folder above would bring in files that are not under `folder` at all.
      const bool leadsUp =
          isLink && (real / "").native().starts_with((fs::canonical(entry->path(), dangling) / "").native());
      if (!leadsUp && !isSkipped(path)) waiting.emplace(isLink, path);
    }
    if (problem) listing.unreadable.push_back(current);
  }
  std::sort(listing.files.begin(), listing.files.end());
  return listing;
}

}  // namespace testd

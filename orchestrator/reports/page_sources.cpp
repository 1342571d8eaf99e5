#include "orchestrator/reports/page_sources.h"

#include "orchestrator/reports/console/source_cache.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view extension = ".lua";
constexpr size_t maxPaths = 4096;
constexpr size_t longestPath = 512;
constexpr size_t searchedBytes = 8 * limits::kib;
constexpr size_t fileBytes = limits::mib;
constexpr size_t allFilesBytes = 16 * limits::mib;

}  // namespace

std::unique_ptr<Content> projectContent(const std::string& project) {
  std::error_code absent;
  fs::path folder = fs::canonical(project.empty() ? "." : project, absent);
  if (fs::is_regular_file(folder, absent)) folder = folder.parent_path();
  return fs::is_directory(folder, absent) ? std::make_unique<FolderContent>(folder) : nullptr;
}

void PageSources::want(std::string_view path) {
  if (path.ends_with(extension) && path.size() <= longestPath && paths_.size() < maxPaths &&
      !paths_.contains(path))
    paths_.emplace(path);
}

void PageSources::wantPlacesIn(std::string_view text) {
  for (const std::string_view line : split(text.substr(0, searchedBytes), '\n')) {
    for (size_t end = line.find(".lua:"); end != std::string_view::npos; end = line.find(".lua:", end + 1)) {
      // A path may hold spaces. It starts the line, follows a phrase such as "afterEach: ", or is one word.
      const std::string_view before = line.substr(0, end + extension.size());
      const size_t phrase = before.rfind(": ");
      want(trim(phrase == std::string_view::npos ? before : before.substr(phrase + 2)));
      want(before.substr(before.find_last_of(" \t") + 1));
    }
  }
}

void PageSources::read(const std::function<void(const std::string&, const FileRead&)>& each) const {
  const auto content = paths_.empty() ? nullptr : projectContent(project_);
  size_t total = 0;
  for (const std::string& path : paths_) {
    FileRead file = content ? readSource(*content, path, fileBytes)
                            : FileRead{FileRead::Outcome::notFound, "", "the project was not found"};
    if (const std::string* text = findIn(provided_, path)) file = {.bytes = *text};
    if (total + file.bytes.size() > allFilesBytes)
      file = {FileRead::Outcome::tooLarge, "", "the page has no room for more source"};
    total += file.bytes.size();
    each(path, file);
  }
}

}  // namespace testd

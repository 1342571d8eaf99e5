#include "proto/project/discovery.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/project/content.h"

namespace testd {
namespace {

constexpr std::string_view suffix = ".test.lua";

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view baseName(std::string_view path) {
  const std::string_view name = fileName(path);
  return name.substr(0, name.size() - suffix.size());
}

/// Emacs keeps a dangling link beside each file that has unsaved changes.
bool isEditorLock(std::string_view path) { return fileName(path).starts_with(".#"); }

/// Named as another runner would want it, or with the right suffix in the wrong case.
bool looksLikeATest(std::string_view path) {
  const std::string name = lowercase(fileName(path));
  const auto endings = {".test.lua", "_test.lua", "-test.lua",  ".tests.lua",
                        "_spec.lua", ".spec.lua", "_tests.lua", ".test.lua.txt"};
  return std::any_of(endings.begin(), endings.end(), [&](const char* end) { return name.ends_with(end); });
}

void noteUnsearched(const Listing& listing, Discovery& found) {
  for (const std::string& link : listing.outsideLinks) {
    found.notes.emplace_back(
        WarningRecord{link, "", link + " is not searched: it leaves the project through a symbolic link"});
  }
  for (const std::string& folder : listing.unreadable) {
    found.notes.emplace_back(TestRecord{
        .file = folder,
        .verdict = Verdict::error(Cause::load, folder + ": cannot be searched; check its permissions")});
  }
}

}  // namespace

Discovery discoverTests(const Content& content) {
  Discovery found;
  const Listing listing = content.list("tests");
  std::vector<std::string> candidates;
  for (const std::string& path : listing.files) {
    if (isEditorLock(path)) continue;
    if (path.ends_with(suffix)) {
      candidates.push_back(path);
    } else if (looksLikeATest(path)) {
      found.notes.emplace_back(WarningRecord{
          path, "",
          fmt::format("{} is not run: a test file's name ends in \"{}\", in lower case", path, suffix)});
    }
  }

  std::stable_sort(candidates.begin(), candidates.end(),
                   [](const std::string& a, const std::string& b) { return baseName(a) < baseName(b); });
  for (std::string& path : candidates) {
    if (found.files.empty() || baseName(found.files.back()) != baseName(path)) {
      found.files.push_back(std::move(path));
      continue;
    }
    found.notes.emplace_back(WarningRecord{
        path, "",
        fmt::format("{} is not run: it has the same base name as {}, which wins. Rename one of them", path,
                    found.files.back())});
  }

  noteUnsearched(listing, found);
  return found;
}

bool isGameScript(std::string_view path) {
  return path.ends_with(".lua") && !path.ends_with(".editor.lua") && !path.starts_with("tests/") &&
         !isEditorLock(path);
}

Discovery discoverSmoke(const Content& content) {
  Listing listing = content.list("");
  for (auto* paths : {&listing.files, &listing.outsideLinks, &listing.unreadable}) {
    std::erase_if(*paths,
                  [](const std::string& path) { return path == "tests" || path.starts_with("tests/"); });
  }
  Discovery found;
  for (const std::string& path : listing.files) {
    if ((path.ends_with(".oscene") && !isEditorLock(path)) || isGameScript(path)) found.files.push_back(path);
  }
  noteUnsearched(listing, found);
  return found;
}

Discovery discover(const Content& content, const RunSettings& settings) {
  Discovery found = settings.smokeFrames > 0 ? discoverSmoke(content) : discoverTests(content);
  const Selection& selection = settings.selection;
  std::set<std::string> named;
  for (const std::string& key : selection.exact) {
    const auto file = std::find_if(found.files.begin(), found.files.end(), [&](const std::string& each) {
      return key == each || (key.starts_with(each) && key.compare(each.size(), 2, "::") == 0);
    });
    if (file == found.files.end() || key == *file + "::") {
      throw InputError("--test \"" + key + "\" names no test file of this project",
                       didYouMean(key.substr(0, key.find("::")), found.files,
                                  "it takes a line of `orkige-testd list`, or its file"));
    }
    named.insert(*file);
  }
  // Only a filter could match in any other.
  if (!named.empty() && selection.filters.empty()) {
    std::erase_if(found.files, [&](const std::string& file) { return !named.contains(file); });
    found.notes.clear();
  }
  return found;
}

}  // namespace testd

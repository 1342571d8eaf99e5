#include "orchestrator/project/test_paths.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <set>

#include "orchestrator/project/discovery.h"
#include "orchestrator/project/paths.h"
#include "proto/base/error.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/project/project.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

bool isFolder(const fs::path& path) {
  std::error_code absent;
  return fs::is_directory(path, absent);
}

fs::path absolutePath(const fs::path& path) {
  std::error_code gone;
  return tidied(fs::absolute(path, gone));
}

bool isProject(const fs::path& folder) {
  return isThere(folder / "project.orkproj") || isFolder(folder / "tests") || isFolder(folder / "spec");
}

/// The folder of the project that holds the absolute `path`.
std::optional<fs::path> projectAbove(const fs::path& path) {
  std::optional<fs::path> withoutManifest;
  for (fs::path child = path; child.has_relative_path(); child = child.parent_path()) {
    const fs::path folder = child.parent_path();
    const std::string name = child.filename();
    if (isThere(folder / "project.orkproj"))
      return name == "tests" ? folder : withoutManifest.value_or(folder);
    // Any folder, even a home folder, may contain tests/, so further evidence is needed.
    const bool likely = isOneOf(name, {"tests", "scripts", "scenes"}) || isThere(folder / "orkige-test.toml");
    if (!withoutManifest && likely && isFolder(folder / "tests")) withoutManifest = folder;
    if (!withoutManifest && name == "spec") withoutManifest = folder;
  }
  return withoutManifest;
}

/// The absolute `path` as a path in `project`, where "." is the project itself.
std::optional<std::string> pathInside(const fs::path& project, const fs::path& path) {
  std::error_code absent;
  for (fs::path folder = path;; folder = folder.parent_path()) {
    if (fs::equivalent(folder, project, absent)) return path.lexically_relative(folder);
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

/// Finds the project that contains a path. The project's path is absolute if the given one is.
std::optional<ProjectPlace> placeOf(const std::string& key) {
  const std::string file = fileOfKey(key);
  if (file.empty() || !isThere(file)) return std::nullopt;
  const fs::path path = absolutePath(file);
  const auto folder = projectAbove(path);
  if (!folder) return std::nullopt;
  return ProjectPlace{fs::path(file).is_absolute() ? *folder : folder->lexically_relative(absolutePath(".")),
                      path.lexically_relative(*folder).native() + key.substr(file.size())};
}

/// Rewrites the values of --test as paths relative to one project.
class Resolver {
 public:
  Resolver(const fs::path& folder, const RunSettings& settings)
      : folder_(folder), smoke_(settings.smokeFrames > 0) {
    const std::vector<std::string> files = discoverFiles(FolderContent(folder), smoke_).files;
    files_.insert(files.begin(), files.end());
  }

  /// Adds what `key` names to `exact`. Returns false if that is the whole suite.
  bool add(const std::string& key, std::vector<std::string>& exact) const {
    const std::string typed = fileOfKey(key);
    const std::string name = key.substr(typed.size());
    for (const std::string& path : readingsOf(typed)) {
      if (files_.contains(path)) {
        exact.push_back(path + name);
        return true;
      }
      if (!name.empty()) continue;
      if (path == "." || (path == "tests" && !smoke_ && std::ranges::none_of(files_, isSpecFile)))
        return false;
      if (addFolder(path + "/", exact)) return true;
    }
    exact.push_back(fallback(typed) + name);
    return true;
  }

 private:
  /// The paths in the project that `typed` may mean, the likeliest first.
  [[nodiscard]] std::vector<std::string> readingsOf(const std::string& typed) const {
    if (typed.empty()) return {};
    if (files_.contains(typed)) return {typed};
    std::vector<std::string> paths;
    if (auto inside = pathInside(folder_, absolutePath(typed))) paths.push_back(std::move(*inside));
    if (!typed.starts_with('/')) paths.push_back(tidied(withForwardSlashes(typed)));
    return paths;
  }

  bool addFolder(const std::string& folder, std::vector<std::string>& exact) const {
    auto file = files_.lower_bound(folder);
    if (file == files_.end() || !file->starts_with(folder)) return false;
    // The files are named too, because a player matches only files and tests.
    exact.push_back(folder);
    for (; file != files_.end() && file->starts_with(folder); ++file) exact.push_back(*file);
    return true;
  }

  /// If `typed` is not a test's path, returns the other path that it names, or the only file ending in it.
  [[nodiscard]] std::string fallback(const std::string& typed) const {
    for (const std::string& path : readingsOf(typed)) {
      if (isThere(folder_ / path)) return path;
    }
    const std::string ending = "/" + typed;
    const auto endsSo = [&](const std::string& file) { return file.ends_with(ending); };
    if (std::ranges::count_if(files_, endsSo) != 1) return typed;
    return *std::ranges::find_if(files_, endsSo);
  }

  fs::path folder_;
  bool smoke_;
  std::set<std::string> files_;
};

}  // namespace

ProjectPlace locateProject(const StringMap& given) {
  const std::string* named = findIn(given, "--project");
  const std::string path = named != nullptr ? *named : ".";
  if (path.empty() || (isFolder(path) && (isProject(path) || hasManifest(path)))) return {path};
  std::optional<ProjectPlace> place = placeOf(path);
  if (named == nullptr) {
    if (!place) place = placeOf(lookup(given, "--test"));
    return {place ? place->project : path};
  }
  if (!place) return {path};
  const std::string file = fileOfKey(place->part);
  if (isFolder(path) ? file.starts_with("tests/") || file.starts_with("spec")
                     : file.ends_with(".lua") || file.ends_with(".oscene"))
    return *place;
  // Any other folder is more likely a mistake than a way to name the project around it.
  return {file == "tests" || absolutePath(path) == absolutePath(".") ? place->project : path};
}

void resolveTestPaths(const StringMap& given, std::string& project, RunSettings& settings) {
  const ProjectPlace place = locateProject(given);
  project = place.project;
  Selection& selection = settings.selection;
  if (!place.part.empty()) {
    for (const std::string flag : {"--test", "--test-filter", "--failed"}) {
      if (!given.contains(flag)) continue;
      throw InputError(flag + " cannot be used with the path " + place.part + ", which chooses the tests too",
                       "name the project instead: --project " + shellQuote(project));
    }
    selection.filters.clear();
    selection.exact = {absolutePath(fs::path(project) / fileOfKey(place.part)).native() +
                       place.part.substr(fileOfKey(place.part).size())};
  }
  if (selection.exact.empty() || !isThere(project)) return;
  std::error_code problem;
  const fs::path folder =
      fs::canonical(isFolder(project) ? fs::path(project) : absolutePath(project).parent_path(), problem);
  if (problem) return;

  const Resolver resolver(folder, settings);
  std::vector<std::string> exact;
  bool whole = false;
  for (const std::string& key : selection.exact) whole = !resolver.add(key, exact) || whole;
  // An empty filter selects the whole suite. The other keys stay, since they must still match something.
  if (whole) selection.filters.assign(exact.empty() ? 0 : 1, "");
  selection.exact = std::move(exact);
}

}  // namespace testd

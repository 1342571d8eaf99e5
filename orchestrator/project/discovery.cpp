#include "orchestrator/project/discovery.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "orchestrator/project/paths.h"
#include "orchestrator/project/stray_tests.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/project/project.h"
#include "proto/results/settings.h"

namespace testd {
namespace {

std::string_view baseName(std::string_view path) {
  const std::string_view name = lastPartOf(path);
  return name.substr(0, name.size() - testSuffix.size());
}

void noteUnsearched(const Listing& listing, Discovery& found) {
  for (const std::string& link : listing.outsideLinks) {
    found.notes.emplace_back(
        WarningRecord{link, "", link + " is not searched: it leaves the project through a symbolic link"});
  }
  for (const std::string& folder : listing.unreadable) {
    found.notes.emplace_back(TestRecord{
        .file = folder,
        .verdict = Verdict::error(Cause::load, folder + ": cannot be searched; check its permissions"),
        .kind = TestKind::folder});
  }
}

void noteStrays(const Content& content, Discovery& found, bool isLove) {
  for (WarningRecord& warning : findStrayTests(content, found.files, isLove))
    found.notes.emplace_back(std::move(warning));
}

std::vector<std::string> specsIn(const Content& content) {
  std::vector<std::string> specs = content.list("spec").files;
  std::erase_if(specs, [](const std::string& path) { return !isSpecFile(path); });
  return specs;
}

/// Throws InputError for a project that has nothing for an Orkige engine, and looks like one for LÖVE.
void refuseLoveProject(const Content& content) {
  if (!content.list("tests").files.empty() || !looksLikeLove(content)) return;
  throw InputError(fmt::format("this looks like a project for LÖVE, since it has {}, and no tests/",
                               content.exists(loveMain) ? loveMain : "specs"),
                   "run `orkige-testd init` in its folder, or add --engine love");
}

const std::string& fileOf(const Record& note) {
  const auto* warning = std::get_if<WarningRecord>(&note);
  return warning != nullptr ? warning->file : std::get<TestRecord>(note).file;
}

/// Returns the file that a --test value names, or null. `bySpelling` maps printable names to files.
const std::string* fileNamedBy(const std::string& key, const StringMap& bySpelling) {
  const std::string spelled = printable(key);
  for (size_t end = spelled.find("::"); end != std::string::npos; end = spelled.find("::", end + 1)) {
    if (const std::string* file = findIn(bySpelling, spelled.substr(0, end)))
      return end + 2 < spelled.size() ? file : nullptr;
  }
  return findIn(bySpelling, spelled);
}

[[noreturn]] void refuseKey(const std::string& key, const Content& content, Discovery found,
                            const RunSettings& settings) {
  const std::string file = fileOfKey(key);
  std::string hint = didYouMean(file, found.files,
                                "it takes a line of `orkige-testd list`, a test file or a folder of them");
  if (settings.smokeFrames == 0) noteStrays(content, found, isForLove(settings));
  for (const Record& note : found.notes) {
    const auto* warning = std::get_if<WarningRecord>(&note);
    if (warning != nullptr && warning->file == file) hint = warning->message;
  }
  throw InputError("--test \"" + key + "\" names no test file of this project", hint);
}

}  // namespace

Discovery discoverTests(const Content& content) {
  Discovery found;
  const Listing listing = content.list("tests");
  std::vector<std::string> candidates;
  for (const std::string& path : listing.files) {
    if (path.ends_with(testSuffix)) candidates.push_back(path);
  }

  std::ranges::stable_sort(candidates, {}, baseName);
  // Two names that look the same after escaping count as one.
  StringMap winners;
  for (std::string& path : candidates) {
    const auto [winner, isFirst] = winners.emplace(printable(baseName(path)), path);
    if (isFirst) {
      found.files.push_back(std::move(path));
      continue;
    }
    found.notes.emplace_back(WarningRecord{
        path, "",
        fmt::format("{} is not run: it has the same base name as {}, which wins. Rename one of them", path,
                    winner->second)});
  }

  noteUnsearched(listing, found);
  return found;
}

namespace {

Discovery discoverGameFiles(const Content& content, bool (*isTaken)(std::string_view)) {
  Listing listing = content.list("");
  for (auto* paths : {&listing.files, &listing.outsideLinks, &listing.unreadable})
    std::erase_if(*paths, isInTests);

  Discovery found;
  for (const std::string& path : listing.files) {
    const std::string lowered =
        path.substr(0, path.rfind('.') + 1) + lowercase(path.substr(path.rfind('.') + 1));
    if (isTaken(path)) {
      found.files.push_back(path);
    } else if (isTaken(lowered)) {
      found.notes.emplace_back(
          WarningRecord{path, "", path + " is not checked: its extension has to be in lower case"});
    }
  }
  noteUnsearched(listing, found);
  return found;
}

/// The test files, the *.explore.lua files and the scenes. What is amiss with them is for `run` to say.
Discovery discoverStarts(const Content& content) {
  Discovery found{discoverTests(content).files};
  for (const std::string& path : content.list("").files) {
    if (isExploreFile(path) || (path.ends_with(".oscene") && !isInTests(path))) found.files.push_back(path);
    if (!isExploreFile(path) && lowercase(path).ends_with(".explore.lua"))
      found.notes.emplace_back(WarningRecord{path, "",
                                             path + " is not read: such a file belongs under tests/, with a "
                                                    "name that ends in \".explore.lua\", in lower case"});
  }
  return found;
}

}  // namespace

Discovery discoverSmoke(const Content& content) {
  return discoverGameFiles(
      content, [](std::string_view path) { return path.ends_with(".oscene") || isGameScript(path); });
}

Discovery discoverAll(const Content& content, const RunSettings& settings) {
  if (settings.check) return discoverGameFiles(content, isChecked);
  if (settings.smokeFrames > 0) return discoverSmoke(content);
  return isForLove(settings) ? discoverFiles(content, false) : discoverTests(content);
}

bool looksLikeLove(const Content& content) {
  return (content.exists(loveMain) || !specsIn(content).empty()) &&
         std::ranges::none_of(content.list("").files, [](const std::string& path) {
           return isManifest(path) || path.ends_with(".oscene");
         });
}

Discovery discoverFiles(const Content& content, bool smoke) {
  if (smoke) return discoverSmoke(content);
  Discovery found = discoverTests(content);
  const std::vector<std::string> specs = specsIn(content);
  found.files.insert(found.files.begin(), specs.begin(), specs.end());
  return found;
}

Discovery discover(const Content& content, const RunSettings& settings) {
  if (!isForLove(settings)) refuseLoveProject(content);
  if (settings.explore) return discoverStarts(content);
  const bool smoke = settings.smokeFrames > 0;
  Discovery found = discoverAll(content, settings);
  const Selection& selection = settings.selection;
  StringMap bySpelling;
  if (!selection.exact.empty()) {
    for (const std::string& file : found.files) bySpelling.emplace(printable(file), file);
  }
  std::set<std::string> named;
  std::vector<std::string> folders;
  for (const std::string& key : selection.exact) {
    if (const std::string* file = fileNamedBy(key, bySpelling)) {
      named.insert(*file);
    } else if (key.ends_with('/') && std::ranges::any_of(found.files, [&](const std::string& each) {
                 return each.starts_with(key);
               })) {
      folders.push_back(key);
    } else {
      refuseKey(key, content, std::move(found), settings);
    }
  }

  // Only a filter could match in a file that is not named.
  const bool everyFile = selection.exact.empty() || !selection.filters.empty();
  if (!smoke && (everyFile || !folders.empty())) noteStrays(content, found, isForLove(settings));
  if (everyFile) return found;
  std::erase_if(found.files, [&](const std::string& file) { return !named.contains(file); });
  std::erase_if(found.notes, [&](const Record& note) {
    return std::ranges::none_of(folders,
                                [&](const std::string& folder) { return fileOf(note).starts_with(folder); });
  });
  return found;
}

}  // namespace testd

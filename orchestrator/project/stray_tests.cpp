#include "orchestrator/project/stray_tests.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "orchestrator/project/lua_outline.h"
#include "orchestrator/project/paths.h"
#include "proto/base/error.h"
#include "proto/base/limits.h"
#include "proto/base/one_of.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/project/file_tree.h"

namespace testd {
namespace {

using Names = std::set<std::string, std::less<>>;

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool endsWithAny(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return text.ends_with(end); });
}

/// Whether the path is, or goes through, a folder that some runner would keep its tests in.
bool isInATestFolder(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view segment) {
    return isOneOf(lowercase(segment), {"test", "tests", "spec", "specs"});
  });
}

/// Whether the path is, or goes through, a folder in which a tool keeps its own files.
bool belongsToATool(std::string_view path) {
  return std::ranges::any_of(split(path, '/'), [](std::string_view segment) {
    return segment.starts_with('.') || isOneOf(segment, {"node_modules", "lua_modules", "__MACOSX"});
  });
}

bool marksAProject(std::string_view path) {
  return endsWithAny(lowercase(path), {".orkproj", ".rockspec"}) || lastPartOf(path) == "orkige-test.toml";
}

/// Whether a file of this name may hold Lua that was meant to run.
bool mayBeLua(std::string_view path) {
  const std::string name = lowercase(lastPartOf(path));
  const bool isBackup =
      endsWithAny(name, {"~", "#", ".swp", ".swo", "-swp", ".bak", ".orig", ".rej", ".tmp", "___"});
  const bool isAboutLua = endsWithAny(
      name, {".orkmeta", ".md", ".html", ".xml", ".json", ".jsonl", ".log", ".patch", ".diff", ".in"});
  if (isBackup || isAboutLua || isExploreFile(path)) return false;
  return has(name, ".lua") || endsWithAny(name, {"lua", ".lau", ".lu", ".test", ".spec", ".test.txt"}) ||
         (isInATestFolder(path) && !has(name, "."));
}

bool hasTestSuffix(std::string_view path) { return trim(lowercase(path)).ends_with(testSuffix); }

/// Whether the file is named by another test runner's convention.
bool hasOtherTestSuffix(std::string_view path) {
  return endsWithAny(lowercase(path), {"_test.lua", "-test.lua", ".tests.lua", "_tests.lua", "_spec.lua",
                                       ".spec.lua", ".test.lua.txt"});
}

bool looksLikeATest(std::string_view path, const LuaOutline& outline) {
  if (hasTestSuffix(path) || outline.declaresTests) return true;
  // The name is not enough, because a game may have a hit_test.lua, and a suite a test_helpers.lua.
  if (!isInATestFolder(parentPath(path)) || outline.returnsValue) return false;
  const std::string name = lowercase(lastPartOf(path));
  if (!has(name, ".lua") || endsWithAny(name, {".component.lua", ".editor.lua"})) return false;
  return hasOtherTestSuffix(name) || (outline.resemblesTests && (has(name, "test") || has(name, "spec")));
}

/// The paths that a suite's source names, and so may load.
class Mentions {
 public:
  void add(const LuaOutline& outline) {
    for (const std::string& text : outline.strings) {
      // `require` takes a module's name.
      std::string module = text;
      std::ranges::replace(module, '.', '/');
      whole_.insert({plain(text), module + ".lua"});
    }
    for (const std::string& text : outline.stringStarts) starts_.insert(plain(text));
  }

  [[nodiscard]] bool cover(std::string_view path) const {
    if (whole_.contains(path)) return true;
    if (hasTestSuffix(path)) return false;
    for (size_t length = 1; length < path.size(); ++length) {
      const std::string_view start = path.substr(0, length);
      if (!starts_.contains(start) || !has(start, "/")) continue;
      // `"tests/" .. name` could be any file, so the name has to be written somewhere too.
      const std::string_view rest = path.substr(length);
      if (start.find('/') + 1 < length || whole_.contains(rest) ||
          whole_.contains(rest.substr(0, rest.rfind('.'))))
        return true;
    }
    return false;
  }

 private:
  static std::string plain(const std::string& text) { return text.starts_with("./") ? text.substr(2) : text; }

  Names whole_;
  Names starts_;
};

class StraySearch {
 public:
  StraySearch(const Content& content, const std::vector<std::string>& suite, bool isLove)
      : content_(content), suite_(suite), isLove_(isLove) {}

  std::vector<WarningRecord> run() {
    listProject();
    for (const auto& [path, skippedFolder] : files_) {
      if (!isForeign(path) && !(isLove_ && isSpecFile(path))) inspect(path, skippedFolder);
    }
    if (!problems_.empty()) excuseWhatIsLoaded();
    std::vector<WarningRecord> warnings;
    for (const auto& [path, problem] : problems_)
      warnings.push_back({path, "", fmt::format("{} {}", path, problem)});
    return warnings;
  }

 private:
  void listProject() {
    const Listing tests = content_.list("tests");
    for (const std::string& path : tests.files) {
      seen_.insert(lookup(tests.realPaths, path, path));
      noteProject(path);
      // Discovery either runs such a file, or says why not.
      if (!path.ends_with(testSuffix)) files_.emplace(path, "");
    }

    const Listing all = content_.list("");
    for (const std::string& path : all.files) {
      noteProject(path);
      if (!isInTests(parentPath(path)) && seen_.insert(lookup(all.realPaths, path, path)).second)
        files_.emplace(path, "");
    }
    listSkipped(all.skipped);
    noteUnsearched(all.unreadable, "cannot be searched for tests; check its permissions");
    for (const std::string& link : all.outsideLinks) {
      if (!isInTests(link) && isInATestFolder(link) && !isForeign(link))
        problems_[link] = "is not searched: test files have to be under tests/, inside the project";
    }
  }

  void listSkipped(std::vector<std::string> waiting) {
    Names entered;
    while (!waiting.empty()) {
      const std::string folder = std::move(waiting.back());
      waiting.pop_back();
      if (!isSearchedForStrays(folder) || !entered.insert(folder).second) continue;
      const Listing inside = content_.list(folder);
      for (const std::string& path : inside.files) {
        if (inside.realPaths.contains(path) || !mattersToStraySearch(path)) continue;
        noteProject(path);
        if (seen_.insert(path).second) files_.emplace(path, folder);
      }
      waiting.insert(waiting.end(), inside.skipped.begin(), inside.skipped.end());
    }
  }

  /// Folders under tests/ are left out, because discovery reports those as errors.
  void noteUnsearched(const std::vector<std::string>& folders, const char* problem) {
    for (const std::string& folder : folders) {
      const bool likely = isInATestFolder(folder) || (folder + "/").starts_with("scripts/");
      if (likely && !isInTests(folder) && !isForeign(folder)) problems_[folder] = problem;
    }
  }

  void noteProject(const std::string& path) {
    if (marksAProject(path)) projects_.emplace(parentPath(path));
    // A project needs no manifest.
    for (const char* part : {"/scripts/", "/scenes/"}) {
      if (const size_t at = path.find(part); at != std::string::npos) gameFolders_.insert(path.substr(0, at));
    }
  }

  /// Whether the path belongs to a tool, or to another project inside this one.
  [[nodiscard]] bool isForeign(std::string_view path) const {
    if (belongsToATool(path)) return true;
    // A LÖVE game keeps copies of its libraries, and those come with their tests.
    const bool isOwn = !has(path, "/") || isInATestFolder(path.substr(0, path.find('/')));
    if (isLove_ && !isOwn && !hasTestSuffix(path)) return true;
    for (std::string_view folder = parentPath(path); !folder.empty(); folder = parentPath(folder)) {
      const bool inItsTests = path.substr(folder.size()).starts_with("/tests/");
      if (folder != "tests" && (projects_.contains(folder) || (inItsTests && gameFolders_.contains(folder))))
        return true;
    }
    return false;
  }

  [[nodiscard]] FileRead read(const std::string& path, size_t limit = limits::scriptBytes) const {
    try {
      return content_.readText(path, limit);
    } catch (const Error&) {
      // The server's copy is damaged. That must not stop a run that may never need the file.
      return {};
    }
  }

  void inspect(const std::string& path, const std::string& skippedFolder) {
    if (!mayBeLua(path)) return;
    const FileRead file = read(path);
    if (looksLikeATest(path, outlineLua(file.bytes))) {
      problems_[path] = "is not run: " + remedy(path, skippedFolder);
    } else if (isInATestFolder(path) && file.outcome == FileRead::Outcome::notFound) {
      problems_[path] = "is not searched: it is a symbolic link to nothing";
    } else if (isInATestFolder(path) && !file && file.outcome != FileRead::Outcome::tooLarge &&
               path.ends_with(".lua")) {
      problems_[path] = "may hold tests, and " + file.problem;
    }
  }

  [[nodiscard]] std::string remedy(const std::string& path, const std::string& skippedFolder) const {
    if (isLove_ && !hasTestSuffix(path))
      return R"(a spec is under spec/ and its name ends in "_spec.lua"; any other test file is under tests/, )"
             R"(and its name ends in ".test.lua")";
    std::vector<std::string> rules;
    if (!isInTests(path)) {
      rules.emplace_back("test files have to be under tests/");
    } else if (!skippedFolder.empty()) {
      rules.push_back("Orkige skips the folder " + skippedFolder + " because of its name, so rename that");
    }
    if (!path.ends_with(testSuffix))
      rules.emplace_back("a test file's name ends in \".test.lua\", in lower case");
    return join(rules, ", and ");
  }

  /// Drops the warnings for files that the suite loads. Their tests do run, as part of the loading file.
  void excuseWhatIsLoaded() {
    Mentions mentions;
    Names reached(suite_.begin(), suite_.end());
    for (std::vector<std::string> waiting = suite_; !waiting.empty();) {
      const std::string path = std::move(waiting.back());
      waiting.pop_back();
      const LuaOutline outline = outlineLua(read(path).bytes);
      mentions.add(outline);
      for (const std::string& text : outline.strings) {
        if (files_.contains(text) && mayBeLua(text) && reached.insert(text).second) waiting.push_back(text);
      }
    }
    std::erase_if(problems_, [&](const auto& each) {
      return files_.contains(each.first) && mentions.cover(each.first);
    });
  }

  const Content& content_;
  const std::vector<std::string>& suite_;
  const bool isLove_;
  /// Maps each file outside the suite to the skipped folder that contains it, or to "".
  StringMap files_;
  /// This holds real paths, so that a file with several names through links counts once.
  Names seen_;
  Names projects_;
  Names gameFolders_;
  StringMap problems_;
};

}  // namespace

std::vector<WarningRecord> findStrayTests(const Content& content, const std::vector<std::string>& suite,
                                          bool isLove) {
  return StraySearch(content, suite, isLove).run();
}

bool isSearchedForStrays(std::string_view skippedFolder) {
  if (belongsToATool(skippedFolder)) return false;
  // Exports and compilers write to builds/ and native/build*/. Any other "builds" folder may hold game
  // content, such as character builds.
  return isInTests(skippedFolder) ||
         (skippedFolder.ends_with("/builds") && !skippedFolder.starts_with("native/"));
}

bool mattersToStraySearch(std::string_view path) { return marksAProject(path) || mayBeLua(path); }

}  // namespace testd

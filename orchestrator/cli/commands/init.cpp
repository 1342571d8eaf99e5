#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iterator>

#include "lua_vocab/starter/files.h"
#include "orchestrator/cli/commands/commands.h"
#include "orchestrator/cli/commands/options.h"
#include "orchestrator/project/discovery.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/project/content.h"
#include "proto/project/project.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

bool isTaken(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

fs::path folderOf(const fs::path& project) {
  std::error_code problem;
  const bool isFile = isManifest(project) && fs::is_regular_file(project, problem);
  fs::path folder = fs::canonical(isFile ? fs::absolute(project).parent_path() : project, problem);
  if (problem || !fs::is_directory(folder, problem)) {
    throw InputError(fmt::format("'{}' is neither a folder nor a .orkproj file{}", project.string(),
                                 problem ? ": " + problem.message() : ""),
                     "name the game's folder; for a new one, make the folder first");
  }
  return folder;
}

/// A project has a manifest of any name, or else tests of its own, whose world a main scene would change.
bool isProject(const fs::path& root) {
  return hasManifest(root) ||
         std::ranges::any_of(FolderContent(root).list("tests").files, [](const std::string& file) {
           return file.ends_with(".test.lua") && file != "tests/example.test.lua";
         });
}

/// Throws InputError unless each parent folder of `file` is missing or lies inside the project.
void requireWayInside(const fs::path& root, const fs::path& file) {
  fs::path way;
  for (const fs::path& step : file.parent_path()) {
    way /= step;
    if (!isTaken(root / way)) return;
    std::error_code problem;
    const std::string real = fs::canonical(root / way, problem) / "";
    const bool inside = !problem && real.starts_with((root / "").native());
    if (inside && fs::is_directory(real, problem)) continue;
    throw InputError(
        fmt::format("cannot add {}: {} {}", file.string(), (root / way).string(),
                    inside ? "is not a folder" : "is a symbolic link that does not end in the project"),
        "move it out of the way, and run init again; nothing was written");
  }
}

/// Returns an existing file that would shadow `file` or be shadowed by it, or "" if there is none.
std::string rivalOf(const fs::path& root, const std::string& file) {
  if (file == ".luarc.json" && isTaken(root / ".luarc.jsonc")) return ".luarc.jsonc";
  if (!file.ends_with(".test.lua")) return "";
  for (const std::string& other : FolderContent(root).list("tests").files) {
    if (fs::path(other).filename() == fs::path(file).filename()) return other;
  }
  return "";
}

void create(const fs::path& path, std::string_view text) {
  const auto cannotWrite = [&](int number) {
    return InputError(fmt::format("cannot write {}: {}", path.string(), errnoText(number)),
                      "check the folder's permissions and its disk, and run init again for the rest");
  };
  std::error_code problem;
  fs::create_directories(path.parent_path(), problem);
  if (problem) throw cannotWrite(problem.value());
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) throw cannotWrite(errno);
  if (const int number = writeAll(file.get(), text)) {
    // Remove the partial file, because a later init would keep it.
    ::unlink(path.c_str());
    throw cannotWrite(number);
  }
}

/// Writes the file unless the project already has it. Returns the line that says which happened.
std::string provide(const fs::path& root, const StarterFile& file) {
  if (isTaken(root / file.path)) {
    const bool stale = std::string_view(file.path).starts_with("tests/definitions/") &&
                       FolderContent(root).read(file.path, limits::mib).bytes != file.text;
    return fmt::format(
        "kept   {}{}", file.path,
        stale ? " (it differs from this release's; delete it and run init again for that)" : "");
  }
  if (const std::string rival = rivalOf(root, file.path); !rival.empty())
    return fmt::format("kept   {} (in place of {})", printable(rival), file.path);
  create(root / file.path, file.text);
  return fmt::format("wrote  {}", file.path);
}

std::vector<StarterFile> filesFor(const fs::path& root, bool isLove) {
  std::vector<StarterFile> files = isLove            ? loveStarterFiles()
                                   : isProject(root) ? std::vector<StarterFile>()
                                                     : newProjectFiles();
  if (!isLove) std::ranges::copy(starterFiles(), std::back_inserter(files));
  // A library has specs, and no game for the example to play.
  if (isLove && !isTaken(root / loveMain))
    std::erase_if(files,
                  [](const StarterFile& file) { return std::string_view(file.path).starts_with("tests/"); });
  return files;
}

int init(const std::string& project) {
  const fs::path root = folderOf(project);
  const bool isLove = looksLikeLove(FolderContent(root));
  const std::vector<StarterFile> files = filesFor(root, isLove);
  for (const StarterFile& file : files) requireWayInside(root, file.path);
  for (const StarterFile& file : files) print(provide(root, file) + "\n");
  const std::string named = project == "." ? "" : " " + printable(shellQuote(project));
  print(fmt::format(
      "next:  orkige-testd run{0} --watch\nalso:  {1}"
      "orkige-testd explore{0}, which plays the game to find its bugs, and writes a test for each\n",
      named,
      isLove ? ""
             : "orkige-testd check" + named + ", which finds missing files and names with no test\n       "));
  return exitPassed;
}

}  // namespace

CommandSpec initCommand() {
  const auto project = std::make_shared<std::string>(".");
  return {"init",
          "Add an example test, a config and definitions for editors",
          {projectFlag(*project)},
          "A folder with main.lua or with specs is set up for LÖVE. Any other that is not yet a project also "
          "gets a manifest and a main scene. It overwrites nothing.",
          [project](const Given&) { return init(*project); }};
}

}  // namespace testd

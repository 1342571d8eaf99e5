#include "orchestrator/engines/orkige/staged_project.h"

#include <fmt/core.h>

#include "orchestrator/engines/guest/bundle.h"
#include "orchestrator/engines/guest/guest_message.h"
#include "player_agent/lua/syntax.h"
#include "proto/base/encoding.h"
#include "proto/base/error.h"
#include "proto/base/limits.h"

namespace testd::guest::staged {
namespace {

constexpr size_t largestFile = 4096 * limits::mib;
constexpr const char* pauseFile = "orkige-testd/pause.lua";
constexpr const char* defaultManifest = "project.orkproj";

/// The player starts its physics with the first scene that has a body. Until then, reading gravity crashes
/// it.
constexpr const char* startScene = R"(<?xml version="1.0" encoding="UTF-8"?>
<XMLArchive Version="0"><String value="orkige.oscene"/><int value="7"/><unsigned_int value="1"/>
<String value="Body"/><String value=""/><bool value="1"/><unsigned_int value="0"/><String value=""/>
<unsigned_int value="1"/><String value="RigidBodyComponent"/><RigidBodyComponent create="0">
<unsigned_int value="0"/><String value=""/><unsigned_int value="0"/></RigidBodyComponent></XMLArchive>
)";

/// Returns a Lua file's code, or else code that raises an error which says why it cannot be loaded.
std::string codeOf(const std::string& path, std::string_view bytes) {
  const auto refusal = [&](const std::string& why) {
    return fmt::format("error({}, 0)", luaLiteral(path + ":1: the file " + why));
  };
  if (const char* encoding = wideEncoding(bytes))
    return refusal(fmt::format("is saved as {}; save it as UTF-8", encoding));
  const std::string_view text = withoutByteOrderMark(bytes);
  // Tests are ours to load, but a game's script has to work in the player that the game ships with.
  if (path.starts_with("tests/")) return (text.starts_with('#') ? "--" : "") + std::string(text);
  if (text.size() < bytes.size())
    return refusal("starts with a byte order mark, which Orkige cannot load; save it without one");
  if (text.starts_with('#')) return refusal("starts with '#', which Orkige cannot load; remove that line");
  return std::string(text);
}

/// Hands the file's code to the guest, in place of running it. Before the guest has started, it does nothing.
std::string wrapped(const std::string& path, std::string_view source) {
  // Inside the wrapper, an `end` too many or too few would be reported at the wrong line.
  if (hasSyntaxError(source)) return std::string(source);
  return fmt::format("return (__testd or type)(_ENV, {}, function(_ENV) return function(...) {}\nend end)",
                     luaLiteral(path), source);
}

}  // namespace

const char* const emptyScene = R"(<?xml version="1.0" encoding="UTF-8"?>
<XMLArchive Version="0"><String value="orkige.oscene"/><int value="7"/><unsigned_int value="0"/></XMLArchive>
)";

std::string stage(const Project& project, EngineFolder& folder) {
  const auto inProject = [](const std::string& path) { return fmt::format("{}/{}", projectFolder, path); };
  StringMap own{{guestFile, "return " + guestBundle("orkige") + "(test)\n"},
                {pauseFile, "__testd_pause()\n"},
                {startSceneFile, startScene}};
  if (project.manifest.file.empty())
    own[defaultManifest] = R"(<OrkigeProject version="1"><Name>Tests</Name></OrkigeProject>)";

  const std::vector<std::string> files = project.content->list("").files;
  std::set<std::string> kept{mailFile, idleScene, playScene};
  for (const auto& file : own) kept.insert(inProject(file.first));
  for (const std::string& path : files) {
    if (!kept.insert(inProject(path)).second)
      throw InputError(path + " has a name that --engine needs for a file of its own", "rename it");
  }
  folder.keepOnly(kept);

  for (const auto& [path, bytes] : own) folder.write(inProject(path), bytes);
  for (const std::string& path : files) {
    const bool isScript = path.ends_with(".lua");
    // Linking spares each player a copy of the game's media. The player writes to none of them.
    if (!isScript && !folder.device() && !project.location.empty() && project.content->exists(path)) {
      folder.link(inProject(path), project.folder() / path);
      continue;
    }
    // A file that cannot be read is left out, so it costs only the tests that need it.
    const FileRead read = project.content->read(path, largestFile);
    if (read) folder.write(inProject(path), isScript ? wrapped(path, codeOf(path, read.bytes)) : read.bytes);
    if (!read) kept.erase(inProject(path));
  }
  folder.keepOnly(kept);
  return inProject(project.manifest.file.empty() ? defaultManifest : project.manifest.file);
}

}  // namespace testd::guest::staged

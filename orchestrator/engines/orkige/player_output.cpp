#include "orchestrator/engines/orkige/player_output.h"

#include "proto/base/text.h"

namespace testd::guest {
namespace {

/// Returns what lies between two marks, or up to the end if the second is missing.
std::string between(std::string_view text, std::string_view before, std::string_view after) {
  const size_t start = text.find(before);
  if (start == std::string_view::npos) return "";
  text.remove_prefix(start + before.size());
  return std::string(text.substr(0, text.find(after)));
}

/// Returns an error of the game's in the form that the headless engine gives it, as far as the line allows.
Message loggedError(const std::string& line) {
  const std::string object = between(line, "ScriptComponent[", ", '");
  const std::string error = between(line, ": SCRIPT ERROR - ", " (instance disabled)");
  if (object.empty() || error.empty())
    return {"loggedError", {{"line", line}, {"message", line}, {"context", "in the engine's log"}}};
  return {"loggedError",
          {{"line", line}, {"message", error}, {"context", "in the script of '" + object + "'"}}};
}

}  // namespace

void PlayerOutput::feed(std::string_view bytes) {
  reader_.feed(bytes, [this](std::string_view line, bool /*isCutShort*/) { takeLogLine(line); });
}

void PlayerOutput::takeLogLine(std::string_view raw) {
  log_.feed(std::string(raw) + "\n");
  std::string line = withoutColours(raw);
  if (line.starts_with("Error: ")) line.erase(0, line.find(' ') + 1);
  if (const auto port = parseInteger(between(line, "debug server listening on 127.0.0.1:", " ")))
    port_ = static_cast<uint16_t>(*port);
  saysPortInUse_ =
      saysPortInUse_ || containsAny(line, {"could not listen on debug port", "Address already in use"});

  if (const std::string scene = between(line, "deferred load FAILED - could not load scene '", "'");
      !scene.empty()) {
    const std::string inProject = between(scene, "project/", "'");
    reader_.add(
        {"loggedError",
         {{"line", line},
          {"message", "the scene '" + (inProject.empty() ? scene : inProject) + "' could not be loaded"},
          {"context", "in a switch of scenes"}}});
  } else if (isScriptError(line)) {
    reader_.add(loggedError(line));
  } else if (!line.empty() && !line.starts_with("orkige_player: ") && !line.starts_with("Assimp: ")) {
    reader_.add({"print", {{"text", line + "\n"}}});
  }
}

}  // namespace testd::guest

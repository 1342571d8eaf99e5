#include "orchestrator/engines/orkige/player_output.h"

#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::guest {
namespace {

constexpr size_t longestLine = 256 * limits::mib;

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
  while (!bytes.empty()) {
    const size_t end = bytes.find('\n');
    unfinished_ += bytes.substr(0, std::min(end, longestLine - unfinished_.size()));
    if (end == std::string_view::npos) return;
    takeLine(std::exchange(unfinished_, {}));
    bytes.remove_prefix(end + 1);
  }
}

std::optional<Message> PlayerOutput::take() {
  if (messages_.empty()) return std::nullopt;
  Message message = std::move(messages_.front());
  messages_.pop_front();
  return message;
}

void PlayerOutput::takeLine(std::string_view line) {
  if (line.ends_with('\r')) line.remove_suffix(1);
  const size_t mark = line.find(messageMark);
  if (mark > 0) takeLogLine(line.substr(0, mark));
  if (mark == std::string_view::npos) return;
  // A lost message could hide a failure.
  messages_.push_back(parseMessage(line.substr(mark + messageMark.size()))
                          .value_or(Message{"fatal", {{"message", "a message of the guest's was damaged"}}}));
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
    messages_.push_back(
        {"loggedError",
         {{"line", line},
          {"message", "the scene '" + (inProject.empty() ? scene : inProject) + "' could not be loaded"},
          {"context", "in a switch of scenes"}}});
  } else if (isScriptError(line)) {
    messages_.push_back(loggedError(line));
  } else if (!line.empty() && !line.starts_with("orkige_player: ") && !line.starts_with("Assimp: ")) {
    messages_.push_back({"print", {{"text", line + "\n"}}});
  }
}

}  // namespace testd::guest

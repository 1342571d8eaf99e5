#include "orchestrator/engines/stock_log.h"

#include <algorithm>
#include <utility>

#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr size_t maxLineBytes = 4 * limits::kib;
constexpr size_t maxScriptErrors = 100;
constexpr size_t tailLines = 20;
constexpr size_t tailErrorLines = 10;

// When TERM names an xterm, Ogre starts an error in red and a warning in yellow, and it ends every line of
// its own with a reset.
constexpr std::string_view red = "\x1b[31;1m";
constexpr std::string_view reset = "\x1b[0m";

bool isOgreInformation(std::string_view raw) {
  return raw.ends_with(reset) && raw.find('\x1b') == raw.size() - reset.size();
}

}  // namespace

std::string withoutColours(std::string_view text) {
  std::string plain;
  for (size_t at = text.find("\x1b["); at != std::string_view::npos; at = text.find("\x1b[")) {
    const size_t end = text.find_first_not_of("0123456789;", at + 2);
    const bool isColour = end != std::string_view::npos && text[end] == 'm';
    plain += text.substr(0, isColour ? at : at + 1);
    text.remove_prefix(isColour ? end + 1 : at + 1);
  }
  return plain.append(text);
}

/// Orkige writes SCRIPT ERROR for components, timers and tweens, and uses other prefixes for the rest.
bool isScriptError(std::string_view message) {
  const auto starts = {"event handler for '", "script task: ", "screen builder '", "screen back handler '"};
  return containsAny(message, {": SCRIPT ERROR - "}) ||
         std::ranges::any_of(starts, [&](const char* start) { return message.starts_with(start); });
}

bool containsAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

void StockLog::feed(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t end = bytes.find('\n');
    unfinished_ += bytes.substr(0, std::min(end, maxLineBytes - unfinished_.size()));
    if (end == std::string_view::npos) return;
    takeLine(std::exchange(unfinished_, {}));
    bytes.remove_prefix(end + 1);
  }
}

void StockLog::finish() {
  if (!unfinished_.empty()) feed("\n");
}

void StockLog::takeLine(std::string_view raw) {
  // A terminal between the player and us, as under adb or ssh -t, ends each line with CR LF.
  if (raw.ends_with('\r')) raw.remove_suffix(1);
  if (isOgreInformation(raw)) return;
  std::string text = withoutColours(raw);
  if (containsAny(text, {"orkige_player: physics world up", "orkige_player: tests - ",
                         "orkige_player: test report '"})) {
    return;
  }
  if (!booted_ && containsAny(text, {"orkige_player: scene '"})) {
    booted_ = true;
    unclaimed_ = position();
    return;
  }
  if (!booted_) {
    noDisplay_ =
        noDisplay_ || containsAny(text, {"AppHost: SDL_Init failed", "AppHost: SDL_CreateWindow failed",
                                         "has no display session", "open X display"});
    mainSceneFailed_ =
        mainSceneFailed_ || containsAny(text, {"orkige_player: FAILED - could not load scene"});
  }

  // Ogre puts this before an error, and Ogre-Next does not.
  constexpr std::string_view errorPrefix = "Error: ";
  const bool hasPrefix = text.starts_with(errorPrefix);
  const std::string_view message = std::string_view(text).substr(hasPrefix ? errorPrefix.size() : 0);
  const bool fromScript = isScriptError(message);
  if (containsAny(text, {"orkige_player:   FAIL ", "orkige_player:   ERROR "})) {
    if (notices_.size() < limits::testsPerRun) notices_.push_back(position());
  } else if (fromScript && scriptErrors_.size() < maxScriptErrors) {
    // A run shows a warning once, so a repeat would only use up the limit.
    if (std::ranges::count(scriptErrors_, message) == 0) scriptErrors_.emplace_back(message);
  } else if (fromScript) {
    ++scriptErrorsOverLimit_;
  }
  const bool isError = hasPrefix || fromScript || raw.starts_with(red) ||
                       containsAny(text, {"[error][", "orkige_player: FAILED - ", "Sanitizer: "});
  keep({std::move(text), isError});
}

void StockLog::keep(Line line) {
  bytes_ += sizeof(Line) + line.text.size();
  lines_.push_back(std::move(line));
  for (; bytes_ > limits::outputBytes; ++first_) {
    bytes_ -= sizeof(Line) + lines_.front().text.size();
    lines_.pop_front();
  }
}

std::string StockLog::takeFailureOutput(Position notBefore, std::string_view notice) {
  if (notices_.empty()) return "";
  const Position end = notices_.front();
  notices_.pop_front();
  // If a wrapper fetches the report afterwards, it lags behind the log, and `notBefore` means nothing.
  const Position start = std::max(unclaimed_, notBefore <= end ? notBefore : 0);
  std::string output = start < first_ ? "(earlier lines were dropped)\n" : "";
  for (Position at = std::max(start, first_); at < end; ++at) output += lines_[at - first_].text + "\n";
  unclaimed_ = end + 1 + static_cast<size_t>(std::ranges::count(notice, '\n'));
  return output;
}

std::string StockLog::tail() const {
  std::vector<std::string> shown;
  for (Position at = position();
       at > std::max(unclaimed_, first_) && shown.size() < tailLines + tailErrorLines;) {
    const Line& line = lines_[--at - first_];
    if (shown.size() < tailLines || line.isError) shown.push_back(line.text);
  }
  std::ranges::reverse(shown);
  return std::string(trim(join(shown, "\n")));
}

}  // namespace testd

#include "player_agent/engine/gui/text_entry.h"

#include <algorithm>

#include "player_agent/engine/formats/keys.h"
#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine::gui {
namespace {

/// The space for text, inside the padding.
Vec2 roomOf(const Widget& entry) { return glm::max(entry.size - 2 * entryPadding, 1.0F); }

/// Returns the offset that is `count` characters after `at`, or `end` if that comes first.
size_t skipCharacters(std::string_view text, size_t at, size_t count, size_t end) {
  for (; count > 0 && at < end; --count) at = nextCharacter(text, at);
  return at;
}

/// Keys move the caret by the lines that were typed, and not by those that wrapping makes.
size_t caretAfter(const Widget& entry, int key) {
  const std::string_view text = entry.text;
  const auto startOf = [&](size_t at) { return entry.wraps ? text.substr(0, at).rfind('\n') + 1 : 0; };
  const auto endOf = [&](size_t at) {
    return entry.wraps ? std::min(text.find('\n', at), text.size()) : text.size();
  };
  const size_t start = startOf(entry.caret);
  const size_t end = endOf(entry.caret);
  const size_t column = countCharacters(text.substr(start, entry.caret - start));
  switch (key) {
    case keys::left:
      return previousCharacter(text, entry.caret);
    case keys::right:
      return nextCharacter(text, entry.caret);
    case keys::home:
      return start;
    case keys::end:
      return end;
    case keys::up:
      return start > 0 ? skipCharacters(text, startOf(start - 1), column, start - 1) : entry.caret;
    case keys::down:
      return end < text.size() ? skipCharacters(text, end + 1, column, endOf(end + 1)) : entry.caret;
    default:
      return entry.caret;
  }
}

void submit(Widget& entry) {
  entry.latch = true;
  entry.manager.focus.reset();
  entry.manager.world().events.emit("gui.submitted", {{{"id", entry.id}, {"text", entry.text}}});
}

}  // namespace

void setEntryText(Widget& entry, std::string_view text) {
  entry.text = text;
  entry.caret = text.size();
  if (entry.kind == WidgetKind::textEntry) followCaret(entry);
}

void editEntry(Widget& entry, int key) {
  if (key == keys::enter) {
    entry.wraps ? typeInEntry(entry, "\n") : submit(entry);
  } else if (key == keys::backspace) {
    const size_t end = std::exchange(entry.caret, previousCharacter(entry.text, entry.caret));
    entry.text.erase(entry.caret, end - entry.caret);
  } else if (key == keys::del) {
    entry.text.erase(entry.caret, nextCharacter(entry.text, entry.caret) - entry.caret);
  } else {
    entry.caret = caretAfter(entry, key);
  }
  followCaret(entry);
}

void typeInEntry(Widget& entry, std::string_view text) {
  const size_t most = entry.maxLength > 0 ? static_cast<size_t>(entry.maxLength) : SIZE_MAX;
  const size_t room = most - std::min(most, countCharacters(entry.text));
  text = text.substr(0, skipCharacters(text, 0, room, text.size()));
  entry.text.insert(entry.caret, text);
  entry.caret += text.size();
  followCaret(entry);
}

void limitEntry(Widget& entry, int length) {
  entry.maxLength = length;
  const size_t end = skipCharacters(entry.text, 0, static_cast<size_t>(length), entry.text.size());
  if (length > 0 && end < entry.text.size()) setEntryText(entry, entry.text.substr(0, end));
}

void followCaret(Widget& entry) {
  if (!entry.wraps) return;
  const std::vector<Font::Line> lines = entry.typeset(entry.text).lines(roomOf(entry).x);
  entry.lineCount = lines.size();
  const float lineHeight = entry.typeset("").measureLine().y;
  const size_t shown =
      std::min(static_cast<size_t>(std::max(toInt(roomOf(entry).y / lineHeight), 1)), lines.size());
  const auto upToCaret = static_cast<size_t>(
      std::ranges::count_if(lines, [&](const Font::Line& line) { return line.start <= entry.caret; }));
  const size_t first =
      std::clamp(entry.firstVisibleLine, upToCaret - std::min(upToCaret, shown), upToCaret - 1);
  entry.firstVisibleLine = std::min(first, lines.size() - shown);
}

size_t entryLineCount(const Widget& entry) { return entry.lineCount; }

size_t entryFirstVisibleLine(const Widget& entry) { return entry.firstVisibleLine; }

}  // namespace testd::engine::gui

#pragma once

#include <string_view>

/// Editing and measuring what a text entry holds.
namespace testd::engine::gui {

class Widget;

/// Around the text, in pixels.
inline constexpr float entryPadding = 6;

/// Replaces the text, ignoring the length limit, and puts the caret at its end.
void setEntryText(Widget& entry, std::string_view text);

/// Handles a key press while the entry has the focus. Only editing keys and RETURN have an effect.
void editEntry(Widget& entry, int key);

/// Inserts typed text at the caret, as far as the length limit allows.
void typeInEntry(Widget& entry, std::string_view text);
/// Sets the length limit, and cuts the text to it. 0 means none.
void limitEntry(Widget& entry, int length);
/// Scrolls just far enough to show the caret.
void followCaret(Widget& entry);
/// Returns the number of lines after wrapping.
size_t entryLineCount(const Widget& entry);

size_t entryFirstVisibleLine(const Widget& entry);

}  // namespace testd::engine::gui

#pragma once

#include <string_view>

/// Editing and measuring what a text entry holds.
namespace testd::engine::gui {

class Widget;

/// Replaces the text, whatever the length limit, and puts the caret at its end.
void setEntryText(Widget& entry, std::string_view text);

/// A key has gone down while the entry has the focus. Only editing keys and RETURN do anything.
void editEntry(Widget& entry, int key);

/// Lines after wrapping.
size_t entryLineCount(const Widget& entry);
/// The view scrolls just far enough to show the caret.
size_t entryFirstVisibleLine(const Widget& entry);

}  // namespace testd::engine::gui

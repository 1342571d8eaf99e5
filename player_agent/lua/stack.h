#pragma once

#include <optional>
#include <string>
#include <string_view>

struct lua_State;

/// Helpers that read and write Lua's stack from C++. None runs a metamethod or raises a Lua error, so they
/// are safe in functions that hold objects with destructors.
namespace testd {

/// The registry key of an optional function that converts a raised table to text.
inline constexpr const char* errorDescriberKey = "testd.describeError";
/// The same, for a table that is printed.
inline constexpr const char* tablePrinterKey = "testd.printTable";

void pushString(lua_State* lua, std::string_view text);

/// Pushes a new table that does not keep its keys alive.
void pushWeakKeyedTable(lua_State* lua);

/// Returns the string at `index`, valid while that value lives, or nullopt for any other type.
std::optional<std::string_view> stringAt(lua_State* lua, int index);

/// Returns a string unchanged, a number or a boolean as `tostring` would, and otherwise the type's name.
std::string plainText(lua_State* lua, int index);

/// Pushes table[key], and returns its type.
int rawField(lua_State* lua, int table, const char* key);

/// Pops a value into table[key].
void setRawField(lua_State* lua, int table, std::string_view key);

/// Each returns table[key], or nullopt if that has another type.
std::optional<std::string> stringField(lua_State* lua, int table, const char* key);
std::optional<double> numberField(lua_State* lua, int table, const char* key);

/// Whether table[key] is truthy.
bool isSet(lua_State* lua, int table, const char* key);

/// Whether the value at `index` is `false`, as opposed to nil.
bool isFalse(lua_State* lua, int index);

/// A line of one of the project's files.
struct SourceLine {
  std::string_view file;
  int line = 0;

  /// Returns "file:line: ", or "" if the place is unknown.
  [[nodiscard]] std::string prefix() const;
};

/// Returns the innermost line of project code on the call stack of `thread`. Frames of C and of the
/// vocabulary are skipped.
SourceLine currentLine(lua_State* thread);
/// Like currentLine, but considers only frames in `file`.
SourceLine currentLineIn(lua_State* thread, std::string_view file);

/// Returns up to eight project frames, innermost first, one "file:line" per line. Empty if there is only one.
std::string callStack(lua_State* thread);

/// Pushes onto `lua` the innermost project frames of `thread`, as a list of StackFrame
/// (lua_vocab/explain.lua).
void pushFrames(lua_State* thread, lua_State* lua);

/// Pushes a list of the name and the value of each upvalue of the function at `index`.
void pushUpvalues(lua_State* lua, int index);

}  // namespace testd

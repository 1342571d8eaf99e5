#pragma once

struct lua_State;

namespace testd::engine {

class Script;

/// Pushes what `attach` gives a Lua test for a script: its `self`'s fields read and write through, and its
/// functions are methods. Once the script is gone the fields can still be read, and the methods raise.
void pushScriptView(lua_State* lua, Script& script);

/// If the value at `view` is such a view, pushes the table in which the key at `key` really lives.
bool pushTableBehindView(lua_State* lua, int view, int key);

}  // namespace testd::engine

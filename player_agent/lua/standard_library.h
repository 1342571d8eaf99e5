#pragma once

struct lua_State;

namespace testd {

/// Opens the part of Lua's standard library that Orkige's scripts have: base less its loaders, string,
/// table, math, and os.time, os.clock and os.date. `print` and `pairs` answer to the state's Sandbox.
void openStandardLibrary(lua_State* lua);

}  // namespace testd

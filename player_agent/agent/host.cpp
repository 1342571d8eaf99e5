#include "player_agent/agent/host.h"

#include <lua.hpp>

namespace testd {

lua_State* Host::newState(Sandbox::Allocator allocator, void* allocatorData) {
  return lua_newstate(allocator, allocatorData);
}

}  // namespace testd

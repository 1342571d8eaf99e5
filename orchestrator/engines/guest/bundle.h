#pragma once

#include <string>

namespace testd::guest {

/// Returns a guest as one Lua expression: the vocabulary, player_agent/guests/common, and the adapter in
/// player_agent/guests/<adapter>. Its value is that of the adapter's main.lua.
std::string guestBundle(const std::string& adapter);

}  // namespace testd::guest

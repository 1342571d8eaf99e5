#pragma once

#include <string_view>

namespace testd::engine {

/// Whether Orkige's player has an asset of this name itself. A development build also has those of its
/// samples.
bool comesWithOrkige(std::string_view name);

}  // namespace testd::engine

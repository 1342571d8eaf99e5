#pragma once

#include "proto/base/string_map.h"

namespace testd::engine {
class World;
}

namespace testd::engine::explore {

/// Counts what a world holds, for t.noGrowth. Each key describes one kind of thing, as in "timers started at
/// scripts/gun.lua:12" or "entries of shared.log". The counts are the same in every process.
NameMap<size_t> censusOf(World& world);

}  // namespace testd::engine::explore

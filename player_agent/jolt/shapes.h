#pragma once

#include <Jolt/Jolt.h>
#include <Jolt/Physics/Collision/Shape/Shape.h>

#include "player_agent/engine/physics/body.h"
#include "player_agent/jolt/convert.h"

namespace testd::engine {

/// An outline is extruded along Z. A dynamic body gets its convex hull, and any other its exact surface. If
/// it has no area, the body gets its box.
JPH::ShapeRefC joltShapeOf(const BodySpec& spec);

}  // namespace testd::engine

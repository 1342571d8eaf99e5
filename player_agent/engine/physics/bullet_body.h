#pragma once

#include <memory>

#include "player_agent/engine/physics/body.h"

namespace testd::engine {

class Simulation;

/// Makes a body in Bullet, adjusted to behave like one in Jolt. It is not yet present.
std::unique_ptr<Body> makeBulletBody(BodyId id, const BodySpec& spec, Simulation& simulation);

}  // namespace testd::engine

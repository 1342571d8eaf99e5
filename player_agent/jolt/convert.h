#pragma once

#include <Jolt/Jolt.h>

#include "player_agent/engine/math.h"

namespace testd::engine {

inline JPH::Vec3 toJolt(Vec3 v) { return {v.x, v.y, v.z}; }
inline JPH::Quat toJolt(Quat q) { return JPH::Quat(q.x, q.y, q.z, q.w).Normalized(); }
inline Vec3 fromJolt(JPH::Vec3Arg v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Quat fromJolt(JPH::QuatArg q) { return {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}; }

}  // namespace testd::engine

#pragma once

#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/vector_float2.hpp>
#include <glm/ext/vector_float3.hpp>
#include <glm/ext/vector_float4.hpp>

#include <cmath>

namespace testd::engine {

// These use 32-bit floats, as Orkige does.
using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
/// Red, green, blue, alpha.
using Colour = glm::vec4;
using Quat = glm::quat;

/// Scales `q` to a length of 1 with Orkige's rounding, so that physics starts from the same bits. Zero stays
/// zero.
inline Quat normalised(Quat q) {
  const float length = std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z);
  return length > 0 ? q * (1 / length) : q;
}

struct Pose {
  Vec3 position{0};
  Quat orientation{1, 0, 0, 0};
};

}  // namespace testd::engine

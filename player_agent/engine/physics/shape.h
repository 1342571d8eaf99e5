#pragma once

#include <optional>

#include "player_agent/engine/math.h"

namespace testd::engine {

/// A body's shape about its own origin. An object's scale has no say in it.
struct Shape {
  /// Numbered as in a scene.
  enum class Form { box, sphere, capsule };

  Form form = Form::box;
  Vec3 halfExtents{0.5F};
  float radius = 0.5F;
  /// Of a capsule's cylinder, which lies along Y.
  float halfHeight = 0.5F;

  [[nodiscard]] float volume() const;
  /// About its axes, for a mass of 1.
  [[nodiscard]] Vec3 inertia() const;
  /// How far its furthest point is from its origin.
  [[nodiscard]] float reach() const;

  /// How far along the unit vector `direction` a ray meets it; 0 if it starts inside.
  ///
  /// Bullet's ray test is iterative, is off by up to a centimetre, and misses a shape that it starts in.
  [[nodiscard]] std::optional<double> distanceAlong(Vec3 origin, Vec3 direction) const;
};

}  // namespace testd::engine

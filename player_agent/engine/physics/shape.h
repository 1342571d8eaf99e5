#pragma once

#include <optional>
#include <vector>

#include "player_agent/engine/math.h"

namespace testd::engine {

/// A body's shape, centred on its origin. The object's scale does not affect it.
struct Shape {
  /// The values match the numbers in scene files.
  enum class Form { box, sphere, capsule, outline };

  Form form = Form::box;
  Vec3 halfExtents{0.5F};
  float radius = 0.5F;
  /// Half the height of a capsule's cylinder, which lies along Y.
  float halfHeight = 0.5F;
  /// The polygons of an outline, which is extruded by `halfExtents.z` to each side.
  std::vector<std::vector<Vec2>> outlines;

  // Only Bullet needs the rest, and it takes no outline.

  [[nodiscard]] float volume() const;
  /// The moments of inertia about the shape's axes, for a mass of 1.
  [[nodiscard]] Vec3 inertia() const;
  /// The distance from the shape's origin to its furthest point.
  [[nodiscard]] float reach() const;

  /// Returns the distance along the unit vector `direction` at which a ray hits; 0 if it starts inside.
  ///
  /// This replaces Bullet's iterative ray test, which is off by up to 1 cm and misses a shape it starts in.
  [[nodiscard]] std::optional<double> distanceAlong(Vec3 origin, Vec3 direction) const;
};

}  // namespace testd::engine

#include "player_agent/jolt/shapes.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <algorithm>
#include <array>

namespace testd::engine {
namespace {

using Polygon = std::vector<Vec2>;

/// Positive if the three points turn anticlockwise.
float turnOf(Vec2 a, Vec2 b, Vec2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

Polygon anticlockwise(Polygon polygon) {
  float area = 0;
  for (size_t i = 2; i < polygon.size(); ++i) area += turnOf(polygon[0], polygon[i - 1], polygon[i]);
  if (area < 0) std::reverse(polygon.begin(), polygon.end());
  return polygon;
}

/// Triangulates an anticlockwise polygon by clipping its ears. A part that crosses itself is left out.
std::vector<std::array<Vec2, 3>> triangulate(Polygon left) {
  std::vector<std::array<Vec2, 3>> triangles;
  for (size_t at = 0, misses = 0; left.size() > 2 && misses < left.size(); ++at) {
    const size_t tip = at % left.size();
    const Vec2 a = left[(tip + left.size() - 1) % left.size()];
    const Vec2 b = left[tip];
    const Vec2 c = left[(tip + 1) % left.size()];
    const auto isInside = [&](Vec2 p) {
      return p != a && p != b && p != c && turnOf(a, b, p) >= 0 && turnOf(b, c, p) >= 0 &&
             turnOf(c, a, p) >= 0;
    };
    const float turn = turnOf(a, b, c);
    if (turn < 0 || (turn > 0 && std::ranges::any_of(left, isInside))) {
      ++misses;
      continue;
    }
    triangles.push_back({a, b, c});
    left.erase(left.begin() + static_cast<std::ptrdiff_t>(tip));
    misses = 0;
  }
  return triangles;
}

JPH::ShapeSettings::ShapeResult surfaceOf(const Shape& shape) {
  const auto front = [&](Vec2 p) { return JPH::Vec3(p.x, p.y, shape.halfExtents.z); };
  const auto back = [&](Vec2 p) { return JPH::Vec3(p.x, p.y, -shape.halfExtents.z); };
  JPH::TriangleList faces;
  for (const Polygon& outline : shape.outlines) {
    const Polygon polygon = anticlockwise(outline);
    for (const auto& [a, b, c] : triangulate(polygon)) {
      faces.emplace_back(front(a), front(b), front(c));
      faces.emplace_back(back(c), back(b), back(a));
    }
    for (size_t i = 0; i < polygon.size(); ++i) {
      const Vec2 from = polygon[i];
      const Vec2 to = polygon[(i + 1) % polygon.size()];
      faces.emplace_back(front(from), back(to), front(to));
      faces.emplace_back(front(from), back(from), back(to));
    }
  }
  return JPH::MeshShapeSettings(faces).Create();
}

/// Returns the convex hull of the points anticlockwise, from the leftmost one (Andrew's monotone chain).
Polygon convexHull(Polygon points) {
  std::sort(points.begin(), points.end(),
            [](Vec2 a, Vec2 b) { return std::pair(a.x, a.y) < std::pair(b.x, b.y); });
  Polygon hull;
  for (int side = 0; side < 2; ++side) {
    const size_t start = hull.size();
    for (const Vec2 point : points) {
      while (hull.size() > start + 1 && turnOf(hull[hull.size() - 2], hull.back(), point) <= 0)
        hull.pop_back();
      hull.push_back(point);
    }
    hull.pop_back();
    std::reverse(points.begin(), points.end());
  }
  return hull;
}

JPH::ShapeSettings::ShapeResult hullOf(const Shape& shape) {
  Polygon all;
  for (const Polygon& outline : shape.outlines) all.insert(all.end(), outline.begin(), outline.end());
  // Jolt could find the hull itself, but its rounding depends on the points that it is given and on their
  // order.
  JPH::Array<JPH::Vec3> points;
  for (const Vec2 p : convexHull(all)) {
    for (const float z : {shape.halfExtents.z, -shape.halfExtents.z}) points.emplace_back(p.x, p.y, z);
  }
  return JPH::ConvexHullShapeSettings(points).Create();
}

}  // namespace

JPH::ShapeRefC joltShapeOf(const BodySpec& spec) {
  const Shape& shape = spec.shape;
  if (shape.form == Shape::Form::sphere) return new JPH::SphereShape(shape.radius);
  if (shape.form == Shape::Form::capsule) return new JPH::CapsuleShape(shape.halfHeight, shape.radius);
  if (shape.form == Shape::Form::outline && !shape.outlines.empty()) {
    const auto made = spec.motion == Motion::dynamic ? hullOf(shape) : surfaceOf(shape);
    if (made.IsValid()) return made.Get().GetPtr();
  }
  return new JPH::BoxShape(toJolt(shape.halfExtents));
}

}  // namespace testd::engine

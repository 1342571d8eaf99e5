#pragma once

#include <map>
#include <optional>

#include "player_agent/engine/explore/symptom.h"
#include "player_agent/engine/math.h"

namespace testd::engine {
class GameObject;
class World;
}  // namespace testd::engine

namespace testd::engine::explore {

/// Whether the object, or one above it, has a script.
bool isScripted(const GameObject& object);

/// Finds the dynamic bodies that leave a level and stay gone. The level is the box around its static bodies,
/// with a margin. A scene that has none has no outside.
class LostBodies {
 public:
  /// Adds a symptom "strays" when a body is first outside, and "lost-body" when it has stayed there.
  /// `state` is a hash of the game's state and its flags. If that changes, the game has noticed the fall.
  void look(World& world, uint64_t state, Symptoms& symptoms);

  [[nodiscard]] bool isInside(Vec3 position) const { return distanceTo(position) == 0; }

 private:
  struct Box {
    Vec3 low;
    Vec3 high;
  };
  struct Track {
    /// The game's state when the body was last among the static ones.
    uint64_t state = 0;
    std::optional<double> leftAt;
    bool isReported = false;
  };

  static void include(std::optional<Box>& box, const Box& more);
  void measure(World& world);
  [[nodiscard]] float distanceTo(Vec3 position, float margin = usualMargin) const;
  [[nodiscard]] Symptom symptomOf(World& world, const GameObject& object, bool isNoticed) const;

  static constexpr float usualMargin = 10;

  std::optional<Box> level_;
  /// Where the dynamic bodies began, which is part of the level too.
  std::optional<Box> starts_;
  uint64_t measuredScene_ = 0;
  /// By the serial of the object.
  std::map<uint64_t, Track> tracks_;
};

}  // namespace testd::engine::explore

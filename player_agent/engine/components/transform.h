#pragma once

#include "player_agent/engine/components/component.h"

namespace testd::engine {

/// Where an object is, relative to its parent. Under a parent with no transform, local is world.
class Transform final : public Component {
 public:
  static constexpr std::string_view typeName = "TransformComponent";

  struct Placement : Pose {
    Vec3 scale{1};
  };

  Placement local;
  bool isStatic = false;

  [[nodiscard]] Placement inWorld() const;
  void setWorldPosition(Vec3 position);
  void setWorldOrientation(Quat orientation);
  void setWorldPose(const Pose& pose);
  void setWorldPlacement(const Placement& placement);

  /// Sets the world pose, and takes every body in the subtree along, at rest.
  void teleport(const Pose& pose);

  [[nodiscard]] Value get(std::string_view property) const override;
  void set(std::string_view property, Value value) override;

 private:
  [[nodiscard]] const Transform* parent() const;
};

}  // namespace testd::engine

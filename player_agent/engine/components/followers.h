#pragma once

#include "player_agent/engine/components/component.h"

/// Components that track another object.
namespace testd::engine {

class RenderNode;

/// Takes over the window's camera. It moves smoothly after `followTarget` in X and Y, or else drifts to a
/// place behind its own object.
class Camera final : public Component {
 public:
  void set(std::string_view property, Value value) override;

 private:
  void loaded() override;
  void update(double dt) override;
  void release() override;

  RenderNode* mount_ = nullptr;
  Vec3 lookedAt_{0};
};

/// Skeletons are not posed, so this component leaves its object where it is, and warns about that once.
class BoneAttach final : public Component {
 private:
  void update(double dt) override;

  bool warned_ = false;
};

}  // namespace testd::engine

#pragma once

#include "player_agent/engine/components/component.h"

/// Components that track another object.
namespace testd::engine {

/// Gives the window's camera its projection, and eases it after `followTarget` in X and Y.
class Camera final : public Component {
 public:
  void set(std::string_view property, Value value) override;

 private:
  void loaded() override;
  void update(double dt) override;
};

/// Skeletons are not posed, so it leaves its object where it is, and warns of that once.
class BoneAttach final : public Component {
 private:
  void update(double dt) override;

  bool warned_ = false;
};

}  // namespace testd::engine

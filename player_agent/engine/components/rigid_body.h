#pragma once

#include "player_agent/engine/components/component.h"

namespace testd::engine {

class Body;
struct BodySpec;

/// Gives its object a physics body at its first update, using the properties as they are then.
class RigidBody final : public Component {
 public:
  static constexpr std::string_view typeName = "RigidBodyComponent";

  /// Null until the body has been created.
  [[nodiscard]] Body* body() const { return body_; }

  /// Returns the body's spec, or else one from the properties. Throws ScriptError if those are invalid.
  [[nodiscard]] BodySpec spec() const;

  /// Puts the body where the transform is, at rest.
  void snapToTransform();

  [[nodiscard]] Value get(std::string_view property) const override;
  /// Once there is a body, only its velocities, `planar` and `enabled` can still change.
  void set(std::string_view property, Value value) override;

 private:
  void init() override;
  void update(double dt) override;
  void release() override;
  void runningChanged() override;
  void takeOutline(BodySpec& spec) const;

  Body* body_ = nullptr;
  uint64_t madeInFrame_ = 0;
};

}  // namespace testd::engine

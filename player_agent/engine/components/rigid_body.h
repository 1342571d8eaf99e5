#pragma once

#include "player_agent/engine/components/component.h"

namespace testd::engine {

class Body;
struct BodySpec;

/// Gives its object a body at its first update, from the properties as they stand then.
class RigidBody final : public Component {
 public:
  static constexpr std::string_view typeName = "RigidBodyComponent";

  /// Null until it has been made.
  [[nodiscard]] Body* body() const { return body_; }

  /// That of its body, or else what its properties ask for. Throws ScriptError if they make none.
  [[nodiscard]] BodySpec spec() const;

  /// Puts the body where the transform is, at rest.
  void snapToTransform();

  /// Once there is a body, only `planar` and `enabled` can still change.
  void set(std::string_view property, Value value) override;

 private:
  void init() override;
  void update(double dt) override;
  void release() override;
  void runningChanged() override;

  Body* body_ = nullptr;
};

}  // namespace testd::engine

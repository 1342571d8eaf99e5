#pragma once

#include "player_agent/engine/math.h"
#include "player_agent/engine/world/world.h"

/// The renderer's objects that scripts can reach. They are separate from the hierarchy of game objects.
namespace testd::engine {

/// A node of the render scene. Its RenderWorld owns it.
class RenderNode final : public Exposed {
 public:
  enum class Space { local, parent, world };
  struct Placement : Pose {
    Vec3 scale{1};
  };

  RenderNode(World& world, RenderNode* parent) : world_(world), parent_(parent) {}

  RenderNode& createChild();
  [[nodiscard]] RenderNode* parent() const { return parent_; }
  [[nodiscard]] int childCount() const { return childCount_; }

  [[nodiscard]] Placement inWorld() const;
  void translate(Vec3 offset, Space space);
  /// Rotates the node so that its local axis `forward` points along `direction`, unless either is zero.
  void setDirection(Vec3 direction, Space space, Vec3 forward);
  void lookAt(Vec3 point, Space space, Vec3 forward);

  [[nodiscard]] std::string_view luaType() const override { return "RenderNode"; }

  Placement local;
  /// If set, `setDirection` and `lookAt` keep the node upright with respect to this axis.
  std::optional<Vec3> yawAxis;

 private:
  [[nodiscard]] Placement frame() const { return parent_ != nullptr ? parent_->inWorld() : Placement(); }

  World& world_;
  RenderNode* parent_;
  int childCount_ = 0;
};

class RenderWorld final : public System {
 public:
  explicit RenderWorld(World& world) : System(world) { add(nullptr); }

  RenderNode& root() { return *nodes_.front(); }

  void release() override;
  [[nodiscard]] std::string_view luaType() const override { return "RenderWorld"; }

 private:
  friend class RenderNode;
  RenderNode& add(RenderNode* parent);

  std::vector<std::shared_ptr<RenderNode>> nodes_;
};

/// The window's camera.
class RenderCamera final : public System {
 public:
  explicit RenderCamera(World& world);

  [[nodiscard]] std::string_view luaType() const override { return "RenderCamera"; }

  /// The node that the camera starts on.
  RenderNode& node;
  /// The node that it is on. A CameraComponent moves it to its own, and leaves it on none.
  RenderNode* mount = &node;
  bool orthographic = false;
  float nearClip = 1;
  float farClip = 100000;
};

class RenderSystem final : public System {
 public:
  using System::System;
  [[nodiscard]] std::string_view luaType() const override { return "RenderSystem"; }
};

class SafeAreaInsets final : public System {
 public:
  using System::System;
  [[nodiscard]] std::string_view luaType() const override { return "SafeAreaInsets"; }
};

/// The object that scripts know as `Engine`.
class Window final : public System {
 public:
  explicit Window(World& world) : System(world) { fitScreen(); }

  /// Takes the world's screen. Without one, the size is from ORKIGE_WINDOW_SIZE, if that has the form WxH.
  void fitScreen();
  void screenChanged() override { fitScreen(); }

  [[nodiscard]] std::string_view luaType() const override { return "Engine"; }

  int width = 1280;
  int height = 720;
  float contentScale = 1;
  /// The left, top, right and bottom of the window that are not safe to draw in.
  std::array<int, 4> insets{};
};

}  // namespace testd::engine

#include <array>

#include "player_agent/engine/api/presentation.h"
#include "player_agent/engine/presentation/render.h"

namespace testd::engine {
namespace {

template <class T>
T* partOf(System& any) {
  return &any.world().system<T>();
}

void project(Window& window, bool orthographic) { partOf<RenderCamera>(window)->orthographic = orthographic; }

template <size_t side>
int inset(SafeAreaInsets& insets) {
  return insets.world().system<Window>().insets[side];
}

bool supports(Window& /*window*/, Text name) {
  constexpr std::array<Text, 11> known{"skyDome",
                                       "dynamicShadows",
                                       "hemisphereAmbient",
                                       "sunExposureLinkage",
                                       "animatedNormalMappedWater",
                                       "offscreenOwnedLayers",
                                       "projectedDecals",
                                       "bloom",
                                       "screenSpaceRefraction",
                                       "iblReflections",
                                       "planarReflection"};
  return std::find(known.begin(), known.end(), name) != known.end();
}

RenderNode::Space spaceOf(const Call& call, int space) {
  if (space < 0 || space > 2) call.fail("the space must be one of RenderNode.TransformSpace");
  return static_cast<RenderNode::Space>(space);
}

void bindEngine(Api& api) {
  api.type("Engine", Fidelity::model)
      .note("Nothing is drawn, so a test cannot see a colour, the sky or an effect.")
      .function("getSingleton()", [](World& world) { return &world.system<Window>(); })
      .method("hasUISystem()", always<true, Window&>)
      .note("True, so that a game takes the branch that ships.")
      .method("getWindowWidth()", [](Window& window) { return window.width; })
      .note("From the option `window`, else 1280 by 720.")
      .method("getWindowHeight()", [](Window& window) { return window.height; })
      .method("getContentScale()", [](Window& window) { return window.contentScale; })
      .method("getSafeAreaInsets()", partOf<SafeAreaInsets>)
      .method("supports(name)", supports)
      .note("True for each capability that Orkige names, such as `bloom` or `dynamicShadows`.")
      .method("getLightBudget()", always<96, Window&>)
      .note("96, as with Orkige's clustered renderer.")
      .method("getCamera()", partOf<RenderCamera>)
      .method("getRenderSystem()", partOf<RenderSystem>)
      .method("setCameraOrthographic(halfHeight)", [](Window& window, float) { project(window, true); })
      .method("setCameraOrthographicFit(mode, width, height)",
              [](Window& window, int, float, float) { project(window, true); })
      .method("setCameraPerspective()", [](Window& window) { project(window, false); })
      .method("setWindowBackgroundColour(r, g, b)", checkOnly<Window&, float, float, float>)
      .method("setAtmosphere(on, r, g, b, density, fog)",
              checkOnly<Window&, bool, float, float, float, float, float>)
      .method("setAtmosphereBlend(from, to, t)", checkOnly<Window&, Text, Text, float>)
      .method("setAtmosphereSky(type, texture)", checkOnly<Window&, Text, Text>)
      .method("setAtmosphereParts(sky, fog)", checkOnly<Window&, bool, bool>)
      .method("setBloom(on, threshold, intensity)", checkOnly<Window&, bool, float, float>)
      .method("setGrade(on, contrast, saturation)", checkOnly<Window&, bool, float, float>)
      .method("setImageLighting(on, intensity)", checkOnly<Window&, bool, float>)
      .method("enableWireframeMode()", checkOnly<Window&>)
      .method("disableWireframeMode()", checkOnly<Window&>)
      .refuseMethods("setup renderOneFrame getTopLevelWindowHandle", "there is no window");

  api.type("SafeAreaInsets", Fidelity::model)
      .note("From the option `safeArea`, else 0.")
      .field("mLeft", inset<0>)
      .field("mTop", inset<1>)
      .field("mRight", inset<2>)
      .field("mBottom", inset<3>);
}

void bindNode(Api& api) {
  api.type("RenderNode", Fidelity::model)
      .note(
          "The camera's starts at 0, 2.5, 9. A node lasts as long as its world, and game objects have none.")
      .enumeration("TransformSpace", "TS_LOCAL TS_PARENT TS_WORLD")
      .method("getPosition()", [](RenderNode& node) { return node.local.position; })
      .method("setPosition(position)",
              [](RenderNode& node, Vec3 position) { node.local.position = position; })
      .method("getOrientation()", [](RenderNode& node) { return node.local.orientation; })
      .method("setOrientation(orientation)",
              [](RenderNode& node, Quat turn) { node.local.orientation = normalised(turn); })
      .method("getScale()", [](RenderNode& node) { return node.local.scale; })
      .method("setScale(scale)", [](RenderNode& node, Vec3 scale) { node.local.scale = scale; })
      .method("getWorldPosition()", [](RenderNode& node) { return node.inWorld().position; })
      .method("getWorldOrientation()", [](RenderNode& node) { return node.inWorld().orientation; })
      .method("translate(offset, space)", [](Call& call, RenderNode& node, Vec3 offset,
                                             int space) { node.translate(offset, spaceOf(call, space)); })
      .method("lookAt(point, space, localDirection)",
              [](Call& call, RenderNode& node, Vec3 point, int space, Vec3 forward) {
                node.lookAt(point, spaceOf(call, space), forward);
              })
      .method("setDirection(direction, space, localDirection)",
              [](Call& call, RenderNode& node, Vec3 direction, int space, Vec3 forward) {
                node.setDirection(direction, spaceOf(call, space), forward);
              })
      .method("setFixedYawAxis(fixed, axis)",
              [](RenderNode& node, bool fixed, Vec3 axis) {
                node.yawAxis = fixed ? std::optional(axis) : std::nullopt;
              })
      .method("setVisible(visible, cascade)", checkOnly<RenderNode&, bool, bool>)
      .method("createChild(name)", [](RenderNode& node, Text) { return &node.createChild(); })
      .method("getParent()", [](RenderNode& node) { return node.parent(); })
      .method("numChildren()", [](RenderNode& node) { return node.childCount(); });
}

}  // namespace

void bindRendering(Api& api) {
  bindEngine(api);

  api.type("RenderSystem", Fidelity::model)
      .method("getWindowCamera()", partOf<RenderCamera>)
      .method("getWorld()", partOf<RenderWorld>)
      .refuseMethods("saveWindowContents", "nothing is drawn");

  api.type("RenderWorld", Fidelity::model)
      .method("getRootNode()", [](RenderWorld& scene) { return &scene.root(); })
      .method("createNode(name?)",
              [](RenderWorld& scene, OrZero<Text>) { return &scene.root().createChild(); });

  api.type("RenderCamera", Fidelity::model)
      .note("It starts in perspective, and clips at 1 and 100000.")
      .enumeration("ProjectionType", "PT_PERSPECTIVE PT_ORTHOGRAPHIC")
      .method("getNode()", [](RenderCamera& camera) { return camera.mount; })
      .method("setOrthographic(halfHeight, near, far)",
              [](RenderCamera& camera, float, float nearClip, float farClip) {
                camera.orthographic = true;
                camera.nearClip = nearClip;
                camera.farClip = farClip;
              })
      .method("getProjectionType()", [](RenderCamera& camera) { return camera.orthographic ? 1 : 0; })
      .method("getNearClip()", [](RenderCamera& camera) { return camera.nearClip; })
      .method("getFarClip()", [](RenderCamera& camera) { return camera.farClip; })
      .method("setAspectRatio(ratio)", checkOnly<RenderCamera&, float>)
      .method("setWireframe(on)", checkOnly<RenderCamera&, bool>);

  bindNode(api);
}

}  // namespace testd::engine

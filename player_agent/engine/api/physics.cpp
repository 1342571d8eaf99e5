#include "player_agent/engine/physics/physics.h"

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {
namespace {

/// Returns `physics`, for a method that would crash Orkige if it had not started its physics.
Physics& started(Physics& physics) {
  if (physics.world().hasPhysics) return physics;
  throw ScriptError(
      "Orkige would crash here: it has no physics until a scene with a rigid body has been loaded");
}

/// Returns null for an id that names no body, or none yet. A read then gives zero and a write does nothing.
Body* bodyOf(Physics& physics, double id) {
  return id >= 0 && id < noBody ? physics.find(static_cast<BodyId>(id)) : nullptr;
}

template <Vec3 (Body::*Get)() const>
Vec3 readById(Physics& physics, double id) {
  const Body* body = bodyOf(started(physics), id);
  return body != nullptr ? (body->*Get)() : Vec3(0);
}

template <void (Body::*Set)(Vec3)>
void writeById(Physics& physics, double id, Vec3 value) {
  if (Body* body = bodyOf(started(physics), id)) (body->*Set)(value);
}

template <Vec3 (Body::*Get)() const>
Vec3 readOwn(RigidBody& component) {
  return component.body() != nullptr ? (component.body()->*Get)() : Vec3(0);
}

template <void (Body::*Set)(Vec3)>
void writeOwn(RigidBody& component, Vec3 value) {
  if (component.body() != nullptr) (component.body()->*Set)(value);
}

void setShape(RigidBody& component, int shape, std::initializer_list<std::pair<const char*, Value>> sizes) {
  component.set("shapeType", shape);
  for (const auto& [property, value] : sizes) component.set(property, value);
}

void bindPhysicsWorld(Api& api) {
  api.type("PhysicsWorld", Fidelity::real)
      .note(
          "Jolt 5.5 with Orkige's settings. Under `--physics bullet`, trajectories are only close to "
          "Orkige's.")
      .function("getSingleton()", [](World& world) { return &world.physics(); })
      .method("getGravity()", [](Physics& physics) { return started(physics).gravity; })
      .method(
          "setGravity(gravity)",
          [](Physics& physics, Vec3 gravity) { started(physics).gravity = checked(gravity, "a gravity"); })
      .note("Wakes no body.")
      .method("isPaused()", [](Physics& physics) { return physics.paused; })
      .method("setPaused(paused)", [](Physics& physics, bool paused) { physics.setPaused(paused); })
      .method("update(dt)", [](Physics& physics, double dt) { physics.advanceByScript(dt); })
      .method("castRayHit(origin, direction, maxDistance)",
              [](Physics& physics, Vec3 origin, Vec3 direction, float most) {
                return physics.castRay(origin, direction, most);
              })
      .note("The nearest body of any layer, sensors and the caster included.")
      .method("setBodyTransform(bodyId, position, orientation)",
              [](Physics& physics, double id, Vec3 position, Quat orientation) {
                if (Body* body = bodyOf(started(physics), id)) body->setPose({position, orientation});
              })
      .method("isBodyActive(bodyId)",
              [](Physics& physics, double id) {
                return bodyOf(physics, id) != nullptr && bodyOf(physics, id)->awake();
              })
      .method("setBodyPlanarMode(bodyId, planar)",
              [](Physics& physics, double id, bool planar) {
                if (Body* body = bodyOf(physics, id)) body->setPlanar(planar);
              })
      .method("getLinearVelocity(bodyId)", readById<&Body::linearVelocity>)
      .method("setLinearVelocity(bodyId, velocity)", writeById<&Body::setLinearVelocity>)
      .method("getAngularVelocity(bodyId)", readById<&Body::angularVelocity>)
      .method("setAngularVelocity(bodyId, velocity)", writeById<&Body::setAngularVelocity>)
      .method("applyImpulse(bodyId, impulse)", writeById<&Body::applyImpulse>)
      .method("applyForce(bodyId, force)", writeById<&Body::applyForce>);

  api.type("RayHit", Fidelity::real)
      .field("hit", [](RayHit ray) { return ray.hit; })
      .field("position", [](RayHit ray) { return ray.position; })
      .field("bodyId", [](RayHit ray) { return ray.bodyId; })
      .note("0xFFFFFFFF for a miss.");
}

}  // namespace

void bindPhysics(Api& api) {
  bindPhysicsWorld(api);

  api.type(RigidBody::typeName, Fidelity::real)
      .note(
          "The body is made by the component's first update. Until then velocities are zero and cannot be "
          "set.")
      .method("hasBody()", [](RigidBody& own) { return own.body() != nullptr; })
      .method("getBodyId()", [](RigidBody& own) { return own.body() != nullptr ? own.body()->id() : noBody; })
      .method("getLinearVelocity()", readOwn<&Body::linearVelocity>)
      .method("setLinearVelocity(velocity)", writeOwn<&Body::setLinearVelocity>)
      .method("getAngularVelocity()", readOwn<&Body::angularVelocity>)
      .method("setAngularVelocity(velocity)", writeOwn<&Body::setAngularVelocity>)
      .method("applyImpulse(impulse)", writeOwn<&Body::applyImpulse>)
      .method("applyForce(force)", writeOwn<&Body::applyForce>)
      .method("teleport(position, orientation)",
              [](RigidBody& own, Vec3 position, Quat orientation) {
                own.object().transform()->teleport({position, orientation});
              })
      .getter("getPlanarMode()", "planar")
      .setter("setPlanarMode(planar)", "planar")
      .getter("getLayer()", "layer")
      .getter("isSensor()", "isSensor")
      .setter("setBodyType(type)", "bodyType")
      .note("0 static, 1 kinematic, 2 dynamic. This and the setters below are ignored once there is a body.")
      .method("setBoxShape(halfExtents)",
              [](RigidBody& own, Vec3 half) {
                setShape(own, 0, {{"halfExtents", half}});
              })
      .method("setSphereShape(radius)",
              [](RigidBody& own, double radius) {
                setShape(own, 1, {{"radius", radius}});
              })
      .method("setCapsuleShape(halfHeight, radius)",
              [](RigidBody& own, double half, double radius) {
                setShape(own, 2, {{"halfHeight", half}, {"radius", radius}});
              })
      .setter("setMass(mass)", "mass")
      .setter("setFriction(friction)", "friction")
      .setter("setRestitution(restitution)", "restitution")
      .setter("setLayer(name)", "layer")
      .setter("setIsSensor(sensor)", "isSensor")
      .method("setShapeAsset(name)",
              [](RigidBody& own, Text name) {
                setShape(own, 3, {{"shapeAsset", std::string(name)}});
              })
      .note(
          "`\"\"` takes the outline of the object's own vector shape. A dynamic body gets its convex hull.");
}

}  // namespace testd::engine

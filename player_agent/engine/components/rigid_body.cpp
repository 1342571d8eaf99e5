#include "player_agent/engine/components/rigid_body.h"

#include <fmt/core.h>

#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/physics/physics.h"
#include "player_agent/engine/presentation/media.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {

BodySpec RigidBody::spec() const {
  if (body_ != nullptr) return body_->spec();
  const int motion = getAs<int>("bodyType");
  const int shape = getAs<int>("shapeType");
  if (motion < 0 || motion > 2 || shape < 0 || shape > 3) {
    throw ScriptError(fmt::format("bodyType {} with shapeType {} is no kind of body", motion, shape));
  }

  return {.motion = static_cast<Motion>(motion),
          .shape = {static_cast<Shape::Form>(shape), getAs<Vec3>("halfExtents"), number("radius"),
                    number("halfHeight")},
          .pose = object().transform()->inWorld(),
          .mass = number("mass"),
          .friction = number("friction"),
          .restitution = number("restitution"),
          .planar = getAs<bool>("planar"),
          .sensor = getAs<bool>("isSensor"),
          .layer = world().game().layers().indexOf(getAs<std::string>("layer")),
          .object = &object()};
}

void RigidBody::takeOutline(BodySpec& spec) const {
  auto name = getAs<std::string>("shapeAsset");
  if (const Component* drawn = object().find("VectorShapeComponent"); drawn != nullptr && name.empty())
    name = drawn->getAs<std::string>("shape");
  if (const auto& file = world().system<Media>().vectorShape(name)) spec.shape.outlines = file->outlines;
  if (spec.shape.outlines.empty()) {
    spec.shape.form = Shape::Form::box;
    world().warn(
        fmt::format("the body of '{}' takes the outline of a vector shape, but {}; as in Orkige, it is a box",
                    object().id(), name.empty() ? "names none" : "'" + name + "' is missing or has none"));
  } else if (spec.shape.halfExtents.z <= 0) {
    spec.shape.halfExtents.z = Shape().halfExtents.z;
  }
}

void RigidBody::init() {
  if (!world().hasPhysics) return;
  BodySpec wanted = spec();
  if (wanted.shape.form == Shape::Form::outline) takeOutline(wanted);
  body_ = world().physics().add(wanted);
  madeInFrame_ = world().frame();
  if (body_ == nullptr) {
    world().warn(fmt::format("Orkige allows {} bodies in a world, so the objects past that have none",
                             Physics::mostBodies));
  }
}

void RigidBody::update(double /*dt*/) {
  if (body_ == nullptr || madeInFrame_ == world().frame()) return;
  // This undoes a setPosition from earlier in the frame, as it does in Orkige.
  if (body_->motion() == Motion::dynamic) object().transform()->setWorldPose(body_->pose());
  if (body_->motion() == Motion::kinematic) body_->driveTo(object().transform()->inWorld());
}

void RigidBody::release() {
  if (body_ != nullptr) world().physics().remove(*std::exchange(body_, nullptr));
}

void RigidBody::runningChanged() {
  if (body_ == nullptr || body_->present() == running()) return;
  body_->setPresent(running());
  // This must not throw: the hierarchy is being changed, and no script may be there to catch the error.
  try {
    if (running()) snapToTransform();
  } catch (const ScriptError& error) {
    world().reportError({error.what()}, fmt::format("as the body of '{}' became active", object().id()));
  }
}

void RigidBody::snapToTransform() {
  if (body_ == nullptr) return;
  body_->setPose(object().transform()->inWorld());
  body_->setLinearVelocity(Vec3(0));
  body_->setAngularVelocity(Vec3(0));
}

Value RigidBody::get(std::string_view property) const {
  if (body_ != nullptr && property == "linear_velocity") return body_->linearVelocity();
  if (body_ != nullptr && property == "angular_velocity") return body_->angularVelocity();
  return Component::get(property);
}

void RigidBody::set(std::string_view property, Value value) {
  if (body_ != nullptr && property == "linear_velocity") body_->setLinearVelocity(std::get<Vec3>(value));
  if (body_ != nullptr && property == "angular_velocity") body_->setAngularVelocity(std::get<Vec3>(value));
  if (property.ends_with("_velocity")) return;
  if (body_ != nullptr && property == "planar") body_->setPlanar(std::get<bool>(value));
  if (body_ == nullptr || property == "planar" || property == "enabled")
    Component::set(property, std::move(value));
}

}  // namespace testd::engine

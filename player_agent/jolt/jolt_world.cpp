// A Jolt world with Orkige's settings, which are Jolt's defaults, and the module's entry point.
#include <Jolt/Jolt.h>
#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "player_agent/engine/formats/config_files.h"
#include "player_agent/engine/physics/jolt_loader.h"
#include "player_agent/jolt/allocator.h"
#include "player_agent/jolt/jolt_body.h"

namespace testd::engine {
namespace {

/// These are the sizes of Orkige's pools. A game that fills them has to lose the same contacts here.
constexpr unsigned mostPairs = 1024;
constexpr unsigned mostContacts = 1024;

class Filters final : public JPH::BroadPhaseLayerInterface,
                      public JPH::ObjectVsBroadPhaseLayerFilter,
                      public JPH::ObjectLayerPairFilter {
 public:
  explicit Filters(const Layers& layers) : layers_(layers) {}

  [[nodiscard]] JPH::uint GetNumBroadPhaseLayers() const override { return 2; }
  [[nodiscard]] JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
    return JPH::BroadPhaseLayer(canMove(layer) ? 1 : 0);
  }
#if defined(JPH_EXTERNAL_PROFILE) || defined(JPH_PROFILE_ENABLED)
  const char* GetBroadPhaseLayerName(JPH::BroadPhaseLayer /*layer*/) const override { return "bodies"; }
#endif
  [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
    return canMove(layer) || tree.GetValue() == 1;
  }
  [[nodiscard]] bool ShouldCollide(JPH::ObjectLayer a, JPH::ObjectLayer b) const override {
    return layers_.collide(gameLayerOf(a), gameLayerOf(b));
  }

 private:
  const Layers& layers_;
};

class JoltWorld final : public Backend, JPH::ContactListener {
 public:
  JoltWorld(const Layers& layers, unsigned mostBodies) : filters_(layers) {
    system_.Init(mostBodies, /*inNumBodyMutexes=*/1, mostPairs, mostContacts, filters_, filters_, filters_);
    system_.SetContactListener(this);
    // The listener must not allocate, since the memory limit could then throw through Jolt.
    heard_.reserve(4 * mostContacts);
  }

  std::unique_ptr<Body> add(const BodySpec& spec) override {
    return std::make_unique<JoltBody>(spec, system_.GetBodyInterfaceNoLock(), driven_);
  }

  bool advance(Vec3 gravity, float seconds, int stepsLeft, std::vector<Contact>& contacts) override {
    for (JoltBody* body : driven_) body->beforeStep(gravity, seconds, stepsLeft);
    if (stepsLeft == 1) driven_.clear();
    system_.SetGravity(toJolt(gravity));
    const auto error = system_.Update(seconds, 1, &scratch_, &jobs_);
    contacts.insert(contacts.end(), heard_.begin(), heard_.end());
    heard_.clear();
    return error == JPH::EPhysicsUpdateError::None;
  }

  [[nodiscard]] std::optional<Hit> castRay(Vec3 origin, Vec3 direction, float maxDistance) const override {
    const JPH::RRayCast ray(toJolt(origin), toJolt(direction).NormalizedOr(JPH::Vec3::sZero()) * maxDistance);
    JPH::RayCastResult hit;
    if (!system_.GetNarrowPhaseQueryNoLock().CastRay(ray, hit)) return std::nullopt;
    return Hit{fromJolt(ray.GetPointOnRay(hit.mFraction)), hit.mBodyID.GetIndexAndSequenceNumber()};
  }

 private:
  void OnContactAdded(const JPH::Body& a, const JPH::Body& b, const JPH::ContactManifold& /*manifold*/,
                      JPH::ContactSettings& /*settings*/) override {
    hear(a.GetID(), b.GetID(), true);
  }

  void OnContactRemoved(const JPH::SubShapeIDPair& pair) override {
    hear(pair.GetBody1ID(), pair.GetBody2ID(), false);
  }

  void hear(JPH::BodyID a, JPH::BodyID b, bool begins) {
    if (heard_.size() < heard_.capacity())
      heard_.push_back({a.GetIndexAndSequenceNumber(), b.GetIndexAndSequenceNumber(), begins});
  }

  Filters filters_;
  JPH::TempAllocatorMalloc scratch_;
  JPH::JobSystemSingleThreaded jobs_{/*inMaxJobs=*/256};
  JPH::PhysicsSystem system_;
  std::vector<JoltBody*> driven_;
  std::vector<Contact> heard_;
};

void ignoreTrace(const char* /*format*/, ...) {}

bool start(void* (*allocate)(size_t), void (*release)(void*)) {
  if (!JPH::VerifyJoltVersionID()) return false;
  allocateJoltWith(allocate, release);
  JPH::Trace = ignoreTrace;
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
  return true;
}

std::unique_ptr<Backend> makeWorld(const Layers& layers, unsigned mostBodies) {
  return std::make_unique<JoltWorld>(layers, mostBodies);
}

}  // namespace

extern "C" [[gnu::visibility("default")]] const JoltModule orkigeJolt{start, makeWorld};

}  // namespace testd::engine

#pragma once

#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/physics/backend.h"

namespace testd::engine {

struct Layers;
struct RayHit;

/// A world's bodies, and the clock that steps them.
class Physics final : public Singleton {
 public:
  static constexpr size_t mostBodies = 1024;
  static constexpr float stepSeconds = Backend::stepSeconds;
  static constexpr Vec3 usualGravity{0, -9.81F, 0};

  /// `layers` must outlive this object.
  Physics(World& world, const Layers& layers);
  ~Physics() override;

  /// Returns null if the world already has `mostBodies`. Throws ScriptError if the library cannot make it.
  Body* add(const BodySpec& spec);
  void remove(Body& body);
  void clear();
  [[nodiscard]] Body* find(BodyId id) const;

  enum class Pace {
    /// As in Orkige: at most four steps, of which only the first has the frame's forces.
    frame,
    /// Simulates all of the time, and spreads forces and kinematic moves over it.
    whole,
  };
  /// Runs the steps that are due. Returns the contacts that began or ended in them, each at most once.
  std::vector<Contact> advance(double dt, Pace pace);
  /// As in Orkige, no script hears of the contacts of these steps.
  void advanceByScript(double dt) { advance(dt, Pace::frame); }

  /// Pauses or resumes, and drops the time that has not been simulated.
  void setPaused(bool pause) {
    paused = pause;
    owedSeconds_ = 0;
  }

  /// Visits in the order of the objects' ids, as Orkige does.
  template <class Visit>
  void forEachDynamic(Visit visit) const {
    for (const auto& [objectId, body] : dynamic_) {
      if (body->present()) visit(*body);
    }
  }

  /// Returns the nearest body that the ray hits, in any layer and including sensors.
  [[nodiscard]] RayHit castRay(Vec3 origin, Vec3 direction, float maxDistance) const;

  /// Changing gravity does not wake sleeping bodies.
  Vec3 gravity = usualGravity;
  bool paused = false;

  [[nodiscard]] std::string_view luaType() const override { return "PhysicsWorld"; }

 private:
  int takeStepsDue(double dt, Pace pace);

  const Layers& layers_;
  /// Created with the first body.
  std::unique_ptr<Backend> backend_;
  std::unordered_map<BodyId, std::unique_ptr<Body>> bodies_;
  /// Each key points into its object's id.
  std::multimap<std::string_view, Body*> dynamic_;
  double owedSeconds_ = 0;
  bool warnedOfContacts_ = false;
};

}  // namespace testd::engine

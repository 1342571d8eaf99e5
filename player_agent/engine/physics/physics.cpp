#include "player_agent/engine/physics/physics.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "player_agent/engine/binding/userdata.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/physics/jolt_loader.h"
#include "player_agent/engine/physics/simulation.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {
namespace {

constexpr int maxStepsInAFrame = 4;
constexpr int maxStepsInATick = 1'000'000;

void dropRepeats(std::vector<Contact>& contacts) {
  if (contacts.size() < 2) return;
  std::set<Contact> seen;
  std::erase_if(contacts, [&](const Contact& each) {
    return !seen.insert({std::min(each.a, each.b), std::max(each.a, each.b), each.begins}).second;
  });
}

std::string_view objectIdOf(const Body& body) {
  return body.spec().object != nullptr ? std::string_view(body.object().id()) : "";
}

}  // namespace

Physics::Physics(World& world, const Layers& layers) : Singleton(world), layers_(layers) {}
Physics::~Physics() = default;

Body* Physics::add(const BodySpec& spec) {
  if (bodies_.size() >= mostBodies) return nullptr;
  if (!backend_) {
    const bool jolt = world().game().settings().physics == PhysicsEngine::jolt;
    backend_ = jolt ? makeJoltWorld(layers_) : std::make_unique<Simulation>(layers_);
  }
  std::unique_ptr<Body> made = backend_->add(checked(spec));
  Body* body = made.get();
  bodies_.emplace(body->id(), std::move(made));
  if (body->motion() == Motion::dynamic) dynamic_.emplace(objectIdOf(*body), body);
  body->setPresent(true);
  return body;
}

void Physics::remove(Body& body) {
  const auto [first, end] = dynamic_.equal_range(objectIdOf(body));
  const auto listed = std::find_if(first, end, [&](const auto& entry) { return entry.second == &body; });
  if (listed != end) dynamic_.erase(listed);
  bodies_.erase(body.id());
}

void Physics::clear() {
  dynamic_.clear();
  bodies_.clear();
  backend_.reset();
}

Body* Physics::find(BodyId id) const {
  const auto found = bodies_.find(id);
  return found != bodies_.end() ? found->second.get() : nullptr;
}

int Physics::takeStepsDue(double dt, Pace pace) {
  if (pace == Pace::frame) {
    // Orkige counts in 32 bits, and its rounding decides which frames of a slowed game take a step.
    float owed = static_cast<float>(owedSeconds_) + static_cast<float>(dt);
    int steps = 0;
    for (; steps < maxStepsInAFrame && owed >= stepSeconds; ++steps) owed -= stepSeconds;
    owedSeconds_ = std::min(owed, stepSeconds);
    return steps;
  }
  // As a float the step is slightly over 1/60 s, but one second must still give sixty steps.
  constexpr double slack = 1e-3;
  owedSeconds_ = std::min(owedSeconds_ + dt, (maxStepsInATick + 0.5) * stepSeconds);
  const int steps = static_cast<int>(owedSeconds_ / stepSeconds + slack);
  owedSeconds_ = std::max(0.0, owedSeconds_ - steps * static_cast<double>(stepSeconds));
  return steps;
}

std::vector<Contact> Physics::advance(double dt, Pace pace) {
  std::vector<Contact> contacts;
  if (paused || std::isnan(dt) || dt <= 0) return contacts;
  for (int left = takeStepsDue(dt, pace); left > 0 && backend_; --left) {
    const bool fitted = backend_->advance(gravity, stepSeconds, pace == Pace::whole ? left : 1, contacts);
    if (!fitted && !std::exchange(warnedOfContacts_, true)) {
      world().warn(
          "too many bodies touch at once: Orkige has room for 1024 pairs and ignores the rest, so some "
          "bodies pass through each other");
    }
    if (contacts.size() > 4 * mostBodies) dropRepeats(contacts);
  }
  dropRepeats(contacts);
  return contacts;
}

RayHit Physics::castRay(Vec3 origin, Vec3 direction, float maxDistance) const {
  checked(origin, "a position");
  if (checked(direction, "a direction") == Vec3(0) || !backend_ || std::isnan(maxDistance)) return {};
  // A game may well pass math.huge, which no library can scale a direction by.
  constexpr float furthest = 1e9F;
  const auto hit = backend_->castRay(origin, direction, std::clamp(maxDistance, -furthest, furthest));
  return hit ? RayHit{true, hit->position, hit->body} : RayHit();
}

}  // namespace testd::engine

#include "player_agent/engine/testing/checkpoint.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/money/store.h"
#include "player_agent/engine/physics/physics.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/runtime.h"

namespace testd::engine {
namespace {

std::string left(const std::string& what) { return "left " + what + " in the shared world; it was removed"; }

void detachNewer(World& world, const GameObject& object, uint64_t mark, std::vector<std::string>& found) {
  auto newer = object.components();
  std::erase_if(newer, [&](const auto& component) { return component->serial() < mark; });
  for (const auto& component : newer)
    found.push_back(left(fmt::format("the component '{}' on '{}'", component->name(), object.id())));
  // Remove scripts first, so that no `shutdown` sees a component whose dependency is already gone.
  std::stable_partition(newer.begin(), newer.end(),
                        [](const auto& component) { return &component->type() == &scriptType(); });
  for (const auto& component : newer) {
    if (component->alive()) world.objects().detach(*component);
  }
}

template <class T>
void restore(T& now, const T& before, const char* name, std::vector<std::string>& changed) {
  if (std::exchange(now, before) != before) changed.emplace_back(name);
}

}  // namespace

Checkpoint::Checkpoint(World& world)
    : mark_(world.nextSerial()),
      changes_(world.objects().trackChanges()),
      gravity_(world.physics().gravity),
      paused_(world.physics().paused),
      timeScale_(world.timeScale),
      tilt_(world.devices().tiltAngle()),
      tiltCalibration_(world.devices().tiltCalibration),
      inputEnabled_(world.devices().enabled),
      gameState_(world.gameState),
      level_(world.level),
      cvars_(world.cvars),
      saved_(world.saved),
      screen_(world.screen),
      outcomes_(world.outcomes) {
  if (const Store* store = world.findSystem<Store>()) owned_ = store->owned();
}

std::vector<std::string> Checkpoint::removeNewer(World& world) const {
  const Runtime::Entry entry(world, world.runtime().testScope());
  std::vector<std::string> found;
  // A test that has requested a despawn has cleaned up, even if it did not tick afterwards.
  world.objects().flushDespawns();

  // A `shutdown` may spawn more objects, so repeat, up to a limit.
  for (int round = 0; round < 8; ++round) {
    ObjectStore::Objects newer;
    for (const auto& [serial, object] : changes_->made) newer.push_back(object);
    if (newer.empty()) break;
    for (const auto& object : newer) {
      const GameObject* parent = object->parent();
      const bool ofAPrefab =
          parent != nullptr && parent->serial() > mark_ && object->id().find('/') != std::string::npos;
      if (!ofAPrefab) found.push_back(left("the object '" + object->id() + "'"));
    }
    world.objects().remove(std::move(newer));
  }

  for (const auto& [serial, object] : changes_->altered) {
    if (!object->alive())
      found.push_back(
          fmt::format("removed '{}' from the shared world, where later tests will miss it", object->id()));
    detachNewer(world, *object, mark_, found);
  }

  const auto cancelNewer = [&](Job& job, const std::string& what) {
    // The remaining scripts are older than the test, and cancelling their jobs would break them.
    if (!job.scope()->isTest) return;
    job.cancel();
    found.push_back(left(job.origin().empty() ? what : what + " from " + job.origin()));
  };
  world.tasks.forEachAfter(mark_, [&](Job& job) { cancelNewer(job, "a task"); });
  world.timers.forEachAfter(mark_, [&](Job& job) { cancelNewer(job, "a timer"); });
  world.tweens.forEachAfter(mark_, [&](Job& job) { cancelNewer(job, "a tween"); });
  world.events.subscriptions.forEachAfter(
      mark_, [&](Subscription& job) { cancelNewer(job, "a subscription to '" + job.event + "'"); });
  world.events.dropNewerThan(mark_);
  world.cancelSceneRequest();
  return found;
}

std::vector<std::string> Checkpoint::restorePreset(World& world) const {
  std::vector<std::string> changed;
  restore(world.level, level_, "the level", changed);
  for (const std::string& name : world.cvars.restore(cvars_)) changed.push_back("the cvar '" + name + "'");
  NameMap<Saved> every = world.saved;
  every.insert(saved_.begin(), saved_.end());
  for (const auto& [key, value] : every) {
    const Saved* before = findIn(saved_, key);
    if (before == nullptr || !world.saved.contains(key) || *before != value)
      changed.push_back("the saved value '" + key + "'");
  }
  world.saved = saved_;
  world.setScreen(screen_);
  world.outcomes = outcomes_;
  return changed;
}

std::vector<std::string> Checkpoint::restoreSettings(World& world) const {
  std::vector<std::string> changed = restorePreset(world);
  restore(world.physics().gravity, gravity_, "gravity", changed);
  restore(world.physics().paused, paused_, "the physics pause", changed);
  restore(world.timeScale, timeScale_, "the time scale", changed);
  restore(world.gameState, gameState_, "the game state", changed);
  restore(world.devices().tiltCalibration, tiltCalibration_, "the tilt calibration", changed);
  restore(world.devices().enabled, inputEnabled_, "whether input is enabled", changed);
  if (auto* store = world.findSystem<Store>()) {
    store->dropRequestsOfTests();
    if (store->owned() != owned_) changed.emplace_back("what the player has bought");
    store->setOwned(owned_);
  }
  // Movement keys change the tilt as a side effect, so it is restored without a warning, like a held key.
  world.devices().injectTilt(tilt_);
  return changed;
}

}  // namespace testd::engine

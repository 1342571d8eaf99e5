#include "player_agent/engine/testing/test_worlds.h"

#include <fmt/core.h>

#include <unordered_set>

#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/locale/locale.h"
#include "player_agent/engine/testing/hands.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/runtime.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::engine {

std::shared_ptr<World> TestWorlds::makePrivate(std::string name, const std::string& scene) {
  const auto isGone = [](const auto& entry) {
    const auto world = entry.second.lock();
    return !world || !world->alive();
  };
  if (private_.size() > 2 * runtime_.worlds().size()) std::erase_if(private_, isGone);
  const auto inUse = [&](const std::string& wanted) {
    const auto found = private_.find(wanted);
    return found != private_.end() && !isGone(*found);
  };
  if (inUse(name)) throw ScriptError("there is already a private world named '" + name + "'");
  while (name.empty() || inUse(name)) name = fmt::format("private {}", ++unnamed_);
  try {
    if (!scene.empty()) runtime_.game().scene(scene);
  } catch (const InputError& error) {
    throw ScriptError(fmt::format("the scene '{}' could not be loaded: {}", scene, error.what()));
  }

  auto world = runtime_.makeWorld(std::move(name));
  private_[world->name] = world;
  runtime_.bindTest(*world);
  world->apply(preset_);
  if (!scene.empty()) hands::load(*world, scene);
  return world;
}

std::shared_ptr<World> TestWorlds::shared() {
  if (!shared_) {
    shared_ = runtime_.makeWorld("shared");
    for (Extent& scope : scopes_) {
      if (scope.outerPreset) scope.unset.emplace_back(shared_, Checkpoint(*shared_));
    }
    shared_->apply(preset_);
    markShared();
  }
  runtime_.bindTest(*shared_);
  return shared_;
}

void TestWorlds::markShared() {
  if (shared_ && inScope() && scopes_.back().kind == ScopeKind::test) scopes_.back().found.emplace(*shared_);
}

void TestWorlds::destroy(World& world) {
  if (&world == shared_.get())
    throw ScriptError("the shared world lasts for its group; only a private one can be destroyed");
  runtime_.destroyWorld(world);
}

void TestWorlds::tick(World& world, double seconds) {
  runtime_.bindTest(world);
  hands::tick(world, seconds);
  std::erase_if(taps_, [&](const Tap& tap) {
    const bool due = tap.world.lock().get() == &world && world.frame() >= tap.untilFrame;
    if (due) world.devices().injectKey(tap.key, false);
    return due || tap.world.expired();
  });
}

void TestWorlds::releaseAfter(World& world, int key, uint64_t ticks) {
  taps_.push_back({share(world), key, world.frame() + ticks});
}

void TestWorlds::apply(const Preset& preset) {
  for (const auto& world : runtime_.worlds()) {
    if (inScope()) scopes_.back().unset.emplace_back(world, Checkpoint(*world));
    world->apply(preset);
  }
  if (const std::string* tag = findIn(preset.screen, "language")) {
    const std::vector<std::string> known = runtime_.mainWorld().system<Locale>().languages();
    if (std::ranges::count(known, *tag) == 0) {
      throw ScriptError(fmt::format("the project has no language '{}'; it has {}", *tag,
                                    known.empty() ? "no translations" : join(known, ", ")));
    }
  }
  if (inScope()) scopes_.back().outerPreset = preset_;
  preset_ = preset;
  markShared();
}

void TestWorlds::beginScope(ScopeKind kind) {
  scopes_.push_back({kind, runtime_.worlds(), share(runtime_.boundWorld())});
  markShared();
}

void TestWorlds::sweepShared(const Extent& scope) {
  for (std::string& finding : scope.found->removeNewer(*shared_)) shared_->warn(std::move(finding));
  for (const std::string& setting : scope.found->restoreSettings(*shared_)) {
    shared_->warn("changed " + setting + " in the shared world; it was put back");
  }
}

void TestWorlds::endScope() {
  const Extent& scope = scopes_.back();
  std::vector<std::shared_ptr<World>> newer;
  if (runtime_.worlds() != scope.worlds) {
    const std::unordered_set<std::shared_ptr<World>> older(scope.worlds.begin(), scope.worlds.end());
    newer = runtime_.worlds();
    std::erase_if(newer, [&](const auto& world) { return world == shared_ || older.contains(world); });
  }
  // Shut down the worlds' scripts oldest first. Then destroy the worlds newest first, so that the list of
  // worlds need not shift.
  for (const auto& world : newer) {
    if (world->alive() && !world->busy()) world->shutDown();
  }
  for (auto world = newer.rbegin(); world != newer.rend(); ++world) {
    if ((*world)->alive()) runtime_.destroyWorld(**world);
  }
  if (scope.found) sweepShared(scope);
  for (const auto& [world, checkpoint] : scope.unset) {
    if (world->alive()) checkpoint.restorePreset(*world);
  }
  if (scope.outerPreset) preset_ = *scope.outerPreset;

  // The next test must not even see a key's release. A playing scene is exempt, as it ends with this test.
  taps_.clear();
  for (const auto& world : runtime_.worlds()) {
    world->devices().releaseAll();
    if (!world->playing) world->actions().forget();
  }
  const auto bound = scope.bound.lock();
  runtime_.bindTest(bound && bound->alive() ? *bound : runtime_.mainWorld());
  scopes_.pop_back();
}

}  // namespace testd::engine

#include "player_agent/engine/headless_host.h"

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/check/checker.h"
#include "player_agent/engine/explore/scout.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/inspection/world_inspector.h"
#include "player_agent/engine/testing/test_worlds.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/version.h"
#include "proto/results/physics.h"

namespace testd::engine {
namespace {

class HeadlessStage final : public Stage {
 public:
  /// `names` is null unless the run is a check, and `infinities` unless it explores.
  HeadlessStage(GameData& game, const check::Names* names, const explore::Infinities* infinities,
                Sandbox& sandbox, StageObserver& observer, std::weak_ptr<World>& playing)
      : checker_(names != nullptr ? std::make_unique<check::Checker>(*names, observer) : nullptr),
        scout_(infinities != nullptr ? std::make_unique<explore::Scout>(*infinities) : nullptr),
        runtime_(game, sandbox, checker_ ? *checker_ : observer),
        playing_(playing) {
    runtime_.watcher = checker_.get();
    if (scout_) runtime_.watcher = scout_.get();
    runtime_.cachesPlacements = true;
  }

  void pushTestEnvironment() override { runtime_.pushEnvironment(runtime_.testScope()); }

  void play(const std::string& scene) override {
    runtime_.play(scene);
    playing_ = share(runtime_.mainWorld());
  }

  void stop() override {
    playing_.reset();
    runtime_.mainWorld().shutDown();
  }

  void shutDownScripts() override {
    for (const auto& world : std::vector(runtime_.worlds())) {
      if (world->alive()) world->shutDown();
    }
  }

  void injectKey(std::string_view target, bool down) override {
    runtime_.testsWorld().injectKey(target, down);
  }

  void apply(const Preset& preset) override { runtime_.testWorlds().apply(preset); }
  [[nodiscard]] bool simulatesDevices() const override { return true; }
  void beginScope(ScopeKind kind) override { runtime_.testWorlds().beginScope(kind); }
  void endScope() override { runtime_.testWorlds().endScope(); }

  void addVerbs() override {
    lua_State* lua = runtime_.lua();
    addFunctions(lua, *luaApi().find("t"));
    lua_newtable(lua);
    addFunctions(lua, *luaApi().find("vocabulary"));
    lua_setfield(lua, -2, "helpers");
  }

  Inspector* inspector() override {
    if (!runtime_.mainWorld().playing) inspector_.follow(runtime_.boundWorld());
    return &inspector_;
  }

 private:
  const std::unique_ptr<check::Checker> checker_;
  const std::unique_ptr<explore::Scout> scout_;
  Runtime runtime_;
  WorldInspector inspector_{runtime_.mainWorld()};
  std::weak_ptr<World>& playing_;
};

class HeadlessGame final : public Game {
 public:
  HeadlessGame(const Project& project, const RunSettings& settings, std::weak_ptr<World>& playing)
      : data_(project, settings), playing_(playing) {
    if (settings.check) names_.emplace(data_);
    if (settings.explore) infinities_.emplace(data_.content());
  }

  std::unique_ptr<Stage> makeStage(Sandbox& sandbox, StageObserver& observer) override {
    return std::make_unique<HeadlessStage>(data_, names_ ? &*names_ : nullptr,
                                           infinities_ ? &*infinities_ : nullptr, sandbox, observer,
                                           playing_);
  }

  [[nodiscard]] std::vector<std::string> warnings() const override { return data_.warnings(); }

 private:
  GameData data_;
  std::optional<check::Names> names_;
  std::optional<explore::Infinities> infinities_;
  std::weak_ptr<World>& playing_;
};

}  // namespace

EngineInfo HeadlessHost::engine() const { return {"headless", version(), joltObstacle() == nullptr}; }

std::unique_ptr<Game> HeadlessHost::open(const Project& project, const RunSettings& settings) {
  return std::make_unique<HeadlessGame>(project, settings, playing_);
}

void HeadlessHost::playFrame() {
  const auto world = playing_.lock();
  if (!world || !world->alive()) return;
  Sandbox& sandbox = world->runtime().sandbox();
  try {
    const MemoryMeter::Scope metered(&sandbox.meter());
    world->tick(World::frameSeconds);
  } catch (const std::runtime_error& error) {
    // A step of the engine itself hit a limit or a bad file. That counts as an error of the game.
    world->reportError({error.what()}, "in a frame");
  } catch (...) {
    sandbox.stopAfterException();
  }
  sandbox.settle();
}

}  // namespace testd::engine

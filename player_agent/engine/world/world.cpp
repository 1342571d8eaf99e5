#include "player_agent/engine/world/world.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <unordered_set>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/game/blueprint.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/physics/physics.h"
#include "player_agent/engine/world/input.h"
#include "player_agent/engine/world/input_targets.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"
#include "proto/base/text.h"
#include "proto/results/screen.h"
#include "proto/results/trace.h"

namespace testd::engine {
namespace {

/// Truncates a text to the length that a trace keeps. The journal is not charged to the test, so that tracing
/// cannot change a verdict, and it must therefore limit its own size.
std::string forJournal(std::string text) { return clip(std::move(text), 200); }

void defineOwnCvars(World& world) {
  if (!isSimulated(world.game().manifest(), "ads")) return;
  world.cvars.define(adsCvar, std::string());
  if (world.frame() == 0) world.outcomes.takeCvar(textOf(*world.cvars.find(adsCvar)));
}

}  // namespace

World::World(Runtime& runtime, std::string worldName)
    : name(std::move(worldName)),
      cvars(runtime.game().cvarOverrides()),
      runtime_(runtime),
      devices_(std::make_shared<Devices>(*this)),
      actions_(std::make_shared<ActionMap>(*this, runtime.game().actions())),
      physics_(std::make_shared<Physics>(*this, runtime.game().layers())) {
  lua_newtable(runtime.lua());
  shared = Ref::pop(runtime.lua());
  defineOwnCvars(*this);
}

World::~World() = default;

GameData& World::game() const { return runtime_.game(); }
Devices& World::devices() { return *devices_; }
ActionMap& World::actions() { return *actions_; }
Physics& World::physics() { return *physics_; }

// The steps have Orkige's order and numbers.
void World::tick(double delta) {
  if (busy())
    throw ScriptError("the world '" + name + "' cannot be ticked from inside one of its own scripts");
  const Runtime::Entry entry(*this, runtime_.testScope());
  // The frames behind a fullscreen ad pass at once, because neither a script nor a test runs in them.
  while (std::ranges::any_of(systems_, &System::suspendsWorld))
    forEachSystem([](System& each) { each.deliverAnswers(); });
  const double dt = playing ? static_cast<float>(delta) * static_cast<float>(timeScale) : delta * timeScale;
  const auto dt32 = static_cast<float>(dt);
  ++frame_;
  time_ += dt;

  // 1. Pointer input, then action values and edges.
  devices_->injectScheduled();
  forEachSystem([](System& each) { each.beginFrame(); });
  devices_->beginFrame();
  actions_->snapshot(*devices_);
  // 2. The answers of the store and the ads.
  forEachSystem([](System& each) { each.deliverAnswers(); });
  // 3. Despawns, then components.
  objects_.update(dt);
  // 4. Tasks, oldest first, starting with the test's body. A task started from here on waits a frame.
  const uint64_t firstOfNextFrame = nextSerial();
  if (playing) runtime_.observer().scriptPhase(dt32);
  tasks.forEachBefore(firstOfNextFrame, [&](ScriptTask& task) { task.step(*this, dt32); });
  // 5. Events.
  events.deliver();
  // 6. Tweens, then timers.
  tweens.forEach([&](Tween& tween) { tween.step(*this, dt); });
  timers.forEach([&](Timer& timer) { timer.step(*this, dt32); });
  // 7. Physics.
  if (stepsPhysics) stepPhysics(dt);
  // 8. A scene switch.
  if (isRestartDue_) restart();
  if (request_) switchScene();
  // 9. Presentation: the GUI, the screen and the music.
  forEachSystem([&](System& each) { each.present(delta); });
  devices_->advanceTilt(static_cast<float>(delta));
}

void World::stepPhysics(double dt) {
  // Orkige takes at most four steps per frame and drops the rest. A manual tick simulates all of its time.
  const std::vector<Contact> contacts =
      physics_->advance(dt, playing ? Physics::Pace::frame : Physics::Pace::whole);
  physics_->forEachDynamic([](const Body& body) { body.object().transform()->setWorldPose(body.pose()); });
  for (const Contact& contact : contacts) deliver(contact);
}

void World::deliver(const Contact& contact) {
  const Body* first = physics_->find(contact.a);
  const Body* second = physics_->find(contact.b);
  if (first == nullptr || second == nullptr) return;
  const std::array pair{share(first->object()), share(second->object())};
  if (journalHasRoom()) {
    const Unmetered unmetered;
    journal->contacts.push_back({forJournal(pair[0]->id()), forJournal(pair[1]->id()), contact.begins});
  }
  for (size_t side = 0; side < 2; ++side) {
    // Iterate over a copy, because a hook may attach or remove components.
    for (const auto& component : std::vector(pair.at(side)->components())) {
      if (&component->type() != &scriptType() || !pair.at(1 - side)->alive()) continue;
      static_cast<Script&>(*component)
          .notify(contact.begins ? "onContactBegin" : "onContactEnd", *pair.at(1 - side));
    }
  }
  try {
    events.emit(contact.begins ? "physics.contactBegin" : "physics.contactEnd",
                {{{"a", pair[0]->id()}, {"b", pair[1]->id()}}});
  } catch (const ScriptError& error) {
    reportError({error.what()}, "in a contact");
  }
}

void World::cancelJobs() {
  tasks.cancelAll();
  timers.cancelAll();
  tweens.cancelAll();
}

std::vector<std::shared_ptr<Component>> World::replaceObjects(const std::string& scene, bool keepPersistent) {
  const Blueprint& blueprint = game().scene(scene);
  ObjectStore::Objects leaving = objects_.all();
  std::unordered_set<const GameObject*> staying;
  std::vector<const GameObject*> pending;
  for (const auto& object : leaving) {
    if (keepPersistent && object->persistent) pending.push_back(object.get());
  }
  while (!pending.empty()) {
    const GameObject* each = pending.back();
    pending.pop_back();
    if (staying.insert(each).second)
      pending.insert(pending.end(), each->children().begin(), each->children().end());
  }
  std::erase_if(leaving, [&](const auto& object) { return staying.contains(object.get()); });
  objects_.remove(std::move(leaving));
  cancelJobs();
  objectsRemoved();

  const auto hasBody = [](const GameObject* object) { return object->find<RigidBody>() != nullptr; };
  stepsPhysics = blueprint.hasBody() || std::ranges::any_of(staying, hasBody);
  hasPhysics = hasPhysics || stepsPhysics;
  for (const std::string& warning : blueprint.warnings) warn(warning);
  objects_.addScene(blueprint);
  scenePath = normalPath(scene);
  sceneSerial = serial_;
  return objects_.announce();
}

std::vector<std::shared_ptr<Component>> World::load(const std::string& scene) {
  firstScene_ = scene;
  return replaceObjects(scene, false);
}

void World::requestScene(std::string path, std::optional<int> levelIndex) {
  if (!request_ && !path.empty())
    request_ = {std::move(path), levelIndex, currentLine(runtime_.lua()).prefix()};
}

void World::switchScene() {
  const SceneRequest request = *std::exchange(request_, std::nullopt);
  try {
    game().scene(request.path);
    level = request.level.value_or(level);
    note("the scene switches to", request.path);
    replaceObjects(request.path, true);
    // Orkige empties the queue here, so that no script of the new scene hears the old one's events.
    events.deliver();
    events.deliver();
  } catch (const std::exception& error) {
    reportError(
        {fmt::format("{}the scene '{}' could not be loaded: {}", request.where, request.path, error.what())},
        "in a switch of scenes");
  }
}

void World::restart() {
  isRestartDue_ = false;
  note("the game restarts");
  objects_.remove(objects_.all());
  request_.reset();
  cancelJobs();
  events.dropNewerThan(0);
  releaseSystems();
  physics_->clear();
  physics_->gravity = Physics::usualGravity;
  physics_->setPaused(false);
  devices_->releaseAll();
  devices_->injectTilt(0);
  devices_->enabled = true;
  actions_->forget();
  timeScale = 1;
  gameState.clear();
  level = firstLevel_;
  saved = flushed;
  cvars.undefineAll();
  defineOwnCvars(*this);
  runtime_.forgetGlobals();
  replaceObjects(firstScene_, false);
}

void World::setScreen(StringMap options) {
  if (std::exchange(screen, std::move(options)) != screen)
    forEachSystem([](System& each) { each.screenChanged(); });
}

void World::apply(const Preset& preset) {
  const size_t levels = game().levels().size();
  if (preset.level && static_cast<size_t>(*preset.level) >= levels) {
    throw ScriptError(fmt::format("the option level is {}, but the project has {} levels, counted from 0",
                                  *preset.level, levels));
  }
  firstLevel_ = level = preset.level.value_or(level);
  for (const auto& [key, value] : preset.save) flushed[key] = saved[key] = value;
  for (const auto& [key, text] : preset.simulate) outcomes.choose(game().manifest(), key, text);
  StringMap options = preset.screen;
  for (const auto& [key, text] : options) checkScreenOption(key, text);
  options.insert(screen.begin(), screen.end());
  setScreen(std::move(options));
  for (const auto& [key, text] : preset.cvars) {
    cvars.preset(key, text);
    const std::string problem = key == adsCvar ? outcomes.takeCvar(text) : "";
    if (!problem.empty()) throw ScriptError(problem);
  }
}

void World::shutDown() {
  const Runtime::Entry entry(*this, runtime_.testScope());
  objects_.remove(objects_.all());
}

void World::releaseSystems() {
  for (const auto& each : std::exchange(systems_, {})) {
    each->release();
    each->retire();
  }
}

void World::discard() {
  objects_.discard();
  cancelJobs();
  events.subscriptions.cancelAll();
  events.dropNewerThan(0);
  releaseSystems();
  physics_->clear();
  physics_->retire();
  devices_->retire();
  actions_->retire();
  shared = {};
  retire();
}

bool World::callBack(const Job& job, int arguments, int results, std::string_view context) {
  const auto raised = runtime_.call(*this, job.scope(), arguments, results);
  if (raised) reportError(*raised, context);
  return !raised;
}

void World::reportError(const Raised& error, std::string_view context) {
  runtime_.observer().scriptError(error, context);
}

void World::warn(std::string message) { runtime_.observer().warn(std::move(message)); }

bool World::journalHasRoom() const {
  constexpr size_t most = 10'000;
  return journal != nullptr && journal->contacts.size() + journal->events.size() < most;
}

void World::note(std::string_view event, std::string_view detail) {
  if (!journalHasRoom()) return;
  const Unmetered unmetered;
  journal->events.push_back(forJournal(fmt::format("{}{}{}", event, detail.empty() ? "" : " ", detail)));
}

void World::objectsRemoved() {
  if (systems_.empty()) return;
  tasks.sweepSometimes();
  timers.sweepSometimes();
  tweens.sweepSometimes();
  events.subscriptions.sweepSometimes();
  forEachSystem([](System& each) { each.objectsRemoved(); });
}

void World::injectKey(std::string_view target, bool down) {
  devices_->injectKey(keyFor(target, *actions_), down);
}

void World::pointed(Phase phase, Vec2 point) {
  forEachSystem([&](System& each) { each.pointed(phase, point); });
}

void World::typed(std::string_view text) {
  forEachSystem([&](System& each) { each.typed(text); });
}

void World::keyPressed(int code) {
  const Runtime::Entry entry(*this, runtime_.testScope());
  forEachSystem([&](System& each) { each.keyPressed(code); });
  if (code == keys::escape) runtime_.observer().quit();
}

}  // namespace testd::engine

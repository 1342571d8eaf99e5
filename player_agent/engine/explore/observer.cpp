#include "player_agent/engine/explore/observer.h"

#include <fmt/core.h>
#include <lua.hpp>

#include <algorithm>
#include <cmath>

#include "player_agent/engine/binding/convert.h"
#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/components/script.h"
#include "player_agent/engine/components/transform.h"
#include "player_agent/engine/gui/gui.h"
#include "player_agent/engine/gui/manager.h"
#include "player_agent/engine/inspection/lua_values.h"
#include "player_agent/engine/inspection/quick_hash.h"
#include "player_agent/engine/physics/body.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/results/features.h"

namespace testd::engine::explore {
namespace {

/// Tables are read to this depth, and only the size counts of one with more entries.
constexpr size_t deepestTable = 3;
constexpr size_t largestTable = 64;
/// Values are combined with the regions of so many objects. A region is so many cells wide.
constexpr size_t combinedMovers = 2;
constexpr size_t combinedValues = 32;
constexpr float cellsPerRegion = 6;

Cell cellOf(Vec3 position, float size = Cell::size) {
  const glm::ivec3 cell(glm::clamp(glm::round(position / size), 1.0F - Cell::limit, Cell::limit - 1.0F));
  return {cell.x, cell.y, cell.z};
}

/// Small whole numbers each have a range of their own. Other numbers share one with those of their size.
uint64_t rangeOf(double number) {
  constexpr double largestExact = 32;
  if (number == std::floor(number) && std::abs(number) <= largestExact) return quickHashOf(number + 0.0, 0);
  return quickHashOf(std::max(std::ilogb(number), -2), number < 0 ? 1 : 2);
}

}  // namespace

/// One call of `observe`.
class Observer::Look {
 public:
  Look(Observer& observer, World& world) : observer_(observer), world_(world), lua_(world.runtime().lua()) {}

  Observation take(std::string_view state) {
    phase_ = quickHash(world_.scenePath, quickHash(world_.gameState, static_cast<uint64_t>(world_.level)));
    observer_.lostBodies_.look(world_, observer_.flags_, seen_.symptoms);
    size_t remaining = 0;
    world_.objects().forEach([&](const GameObject& object) {
      remaining += object.serial() <= world_.sceneSerial && object.activeInHierarchy() ? 1 : 0;
    });
    // When a gate has opened or a key has been taken, every place is worth another visit.
    const uint64_t context = quickHash(state, phase_ + remaining);
    if (std::exchange(observer_.context_, context) != context) add(FeatureKind::region, context);

    world_.objects().forEach([&](const GameObject& object) {
      if (!object.activeInHierarchy()) return;
      readPose(object);
      readScripts(object);
    });
    root_ = {};
    world_.shared.push(lua_);
    readTable(1);
    lua_pop(lua_, 1);
    readSaved();
    readWidgets();
    combine();

    std::ranges::sort(seen_.features);
    std::ranges::sort(seen_.cells);
    keepFirstNotFinite();
    observer_.isFirstLook_ = false;
    return std::move(seen_);
  }

 private:
  /// The script whose `self` is being read. It is null for `shared`.
  struct Root {
    const Script* script = nullptr;
    const GameObject* object = nullptr;
  };

  /// `path` is that of the variable that the feature is about, if there is one.
  void add(FeatureKind kind, uint64_t hash, uint64_t path = 0) {
    seen_.features.push_back(featureOf(
        kind, hash, static_cast<uint16_t>(quickHashOf(path, phase_ + static_cast<uint64_t>(kind)) >> 48U)));
  }

  Mover& moverOf(const GameObject& object) {
    const auto [entry, isNew] = observer_.movers_.try_emplace(object.serial());
    if (isNew) {
      const bool isSpawned = object.serial() > world_.sceneSerial;
      entry->second = {.name = quickHash(isSpawned ? withoutNumbers(object.id()) : object.id(), 0),
                       .isMain = isScripted(object)};
    }
    return entry->second;
  }

  void readPose(const GameObject& object) {
    if (object.transform() == nullptr) return;
    ++seen_.cost;
    const Transform::Placement& local = object.transform()->local;
    const auto& turn = local.orientation;
    const bool isFinite = checkPart(object, "getPosition", local.position) &&
                          checkPart(object, "getScale", local.scale) &&
                          checkPart(object, "getOrientation", {turn.x, turn.y, turn.z});
    const Vec3 position = object.transform()->inWorld().position;
    if (!isFinite || !std::isfinite(position.x + position.y + position.z)) return;

    Mover& mover = moverOf(object);
    const uint64_t cell = cellOf(position).packed();
    if (mover.firstCell == 0) mover.firstCell = cell;
    mover.hasMoved = mover.hasMoved || cell != mover.firstCell;
    if (!mover.hasMoved) return;
    const auto* rigid = object.find<RigidBody>();
    const Body* body = rigid != nullptr ? rigid->body() : nullptr;
    // A fall would give new places without end.
    if (body != nullptr && body->motion() == Motion::dynamic && !observer_.lostBodies_.isInside(position))
      return;
    const Vec3 heading = body != nullptr ? glm::clamp(body->linearVelocity() / 2.0F, -1.0F, 1.0F) : Vec3(0);
    // What is only pushed about matters less, so it has larger cells.
    const uint64_t place =
        mover.isMain ? quickHashOf(cellOf(position, 2 * Cell::size).packed(), cellOf(heading, 1).packed())
                     : cellOf(position, 4 * Cell::size).packed();
    const uint64_t feature = quickHashOf(place, observer_.context_ + mover.name);
    if (std::exchange(mover.place, feature) != feature) add(FeatureKind::place, feature);
    if (!mover.isMain) return;
    if (std::exchange(mover.cell, cell) != cell) seen_.cells.push_back(cell);
    const uint64_t region = quickHashOf(cellOf(position, cellsPerRegion * Cell::size).packed(), mover.name);
    regions_.emplace_back(object.serial(), region);
    const uint64_t inContext = quickHashOf(region, observer_.context_);
    if (std::exchange(mover.region, inContext) != inContext) add(FeatureKind::region, inContext);
  }

  /// Returns whether all of `part` is finite.
  bool checkPart(const GameObject& object, const char* getter, Vec3 part) {
    for (int axis = 0; axis < 3; ++axis) {
      if (std::isfinite(part[axis])) continue;
      const std::string name = lowercase(std::string_view(getter).substr(3));
      notFinite(fmt::format("the {} of {}", name, withoutNumbers(object.id())),
                fmt::format("world.getTransform({}):{}().{}", luaString(object.id()), getter, "xyz"[axis]),
                part[axis], true);
      return false;
    }
    return true;
  }

  void notFinite(const std::string& subject, const std::string& expression, double value, bool isError) {
    notFinite_.push_back(
        {"not-finite", subject, fmt::format("{} is {}", subject, std::isnan(value) ? "nan" : "infinite"),
         // Once the bug is mended, the value may be gone or be something else.
         fmt::format("local _, value = pcall(function() return {} end)\n"
                     "t.truthy(type(value) ~= \"number\" or math.abs(value) < math.huge, {})",
                     expression, luaString(subject + " is finite")),
         isError});
  }

  /// One bad number soon spreads, so a look reports only one, and nothing after it but errors.
  void keepFirstNotFinite() {
    if (notFinite_.empty()) return;
    const Symptom& first = *std::ranges::min_element(
        notFinite_, {}, [](const Symptom& each) { return std::tuple(!each.isError, each.subject); });
    if (observer_.reported_.empty() || first.isError) {
      if (observer_.reported_.insert(first.subject).second) seen_.symptoms.push_back(first);
    }
  }

  /// Only a flag, a word or a small count is worth combining with others.
  void readVariable(uint64_t path, uint64_t range, bool isDiscrete) {
    ++seen_.cost;
    const auto [entry, isNew] = observer_.variables_.try_emplace(path, Variable{range, range});
    Variable& variable = entry->second;
    const bool hasChanged =
        std::exchange(variable.last, range) != range || (isNew && !observer_.isFirstLook_);
    if (hasChanged) add(FeatureKind::value, quickHashOf(range, path + phase_), path);
    if (isNew && !observer_.isFirstLook_) variable.first = 0;
    if (isDiscrete && range != variable.first) changed_.emplace_back(path, quickHashOf(range, path));
  }

  void readNumber(uint64_t path, double number) {
    constexpr double largestDiscrete = 3;
    if (std::isfinite(number))
      readVariable(path, rangeOf(number),
                   number == std::floor(number) && std::abs(number) <= largestDiscrete);
  }

  void readText(uint64_t path, std::string_view text) {
    constexpr size_t longest = 64;
    readVariable(path, quickHash(withoutNumbers(text.substr(0, longest)), 0), true);
  }

  void readScripts(const GameObject& object) {
    for (const auto& component : object.components()) {
      const auto* script = dynamic_cast<const Script*>(component.get());
      if (script == nullptr || !script->self()) continue;
      root_ = {script, &object};
      script->self().push(lua_);
      // Spawned objects come and go, so their variables tell no states apart.
      readTable(object.serial() <= world_.sceneSerial ? quickHash(script->name(), moverOf(object).name) : 0);
      lua_pop(lua_, 1);
    }
  }

  /// Reads the table on top of the stack. With a `path` of zero, it only checks that numbers are finite.
  void readTable(uint64_t path) {
    if (lua_checkstack(lua_, LUA_MINSTACK) == 0) return;
    size_t size = 0;
    for (lua_pushnil(lua_); size <= largestTable && lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) ++size;
    if (size > largestTable) lua_pop(lua_, 1);
    if (path != 0 && !keys_.empty()) readVariable(path + 1, rangeOf(static_cast<double>(size)), false);
    if (size > largestTable) return;
    for (lua_pushnil(lua_); lua_next(lua_, -2) != 0; lua_pop(lua_, 1)) {
      const auto name = stringAt(lua_, -2);
      if (!name && lua_type(lua_, -2) != LUA_TNUMBER) continue;
      keys_.push_back(lua_absindex(lua_, -2));
      // The items of a list are alike, and its size has been read.
      readValue(path != 0 && name ? quickHash(*name, path) : 0);
      keys_.pop_back();
    }
  }

  void readValue(uint64_t path) {
    const int type = lua_type(lua_, -1);
    if (type == LUA_TTABLE && keys_.size() < deepestTable) readTable(path);
    if (type == LUA_TNUMBER) checkNumber(lua_tonumber(lua_, -1), "");
    if (const auto* vector = userdataAt<Vec3>(lua_, -1)) {
      for (int axis = 0; axis < 3; ++axis)
        checkNumber((*vector)[axis], std::array{".x", ".y", ".z"}.at(axis));
    }
    if (path == 0) return;
    if (type == LUA_TNUMBER) readNumber(path, lua_tonumber(lua_, -1));
    if (type == LUA_TBOOLEAN) readVariable(path, 1 + lua_toboolean(lua_, -1), true);
    if (const auto text = stringAt(lua_, -1)) readText(path, *text);
  }

  void checkNumber(double number, const char* part) {
    if (std::isfinite(number)) return;
    std::string steps;
    for (const int key : keys_) steps += stepAt(lua_, key);
    if (std::isinf(number) && observer_.infinities_.allow(steps)) return;
    if (root_.script == nullptr)
      return notFinite("shared" + withoutNumbers(steps), "shared" + steps + part, number, std::isnan(number));
    notFinite(fmt::format("self{} in {}", withoutNumbers(steps), root_.script->getAs<std::string>("script")),
              fmt::format("world.get({}):component({}){}{}", luaString(root_.object->id()),
                          luaString(root_.script->name()), steps, part),
              number, std::isnan(number));
  }

  void readSaved() {
    for (const auto& [key, value] : world_.saved) {
      const uint64_t path = quickHash(key, 2);
      const auto* number = std::get_if<double>(&value);
      if (number != nullptr && !std::isfinite(*number))
        notFinite("the saved value " + key, fmt::format("save.getNumber({}, 0)", luaString(key)), *number,
                  std::isnan(*number));
      std::visit(Overloaded{[&](const std::string& text) { readText(path, text); },
                            [&](auto plain) { readNumber(path, static_cast<double>(plain)); }},
                 value);
    }
  }

  void readWidgets() {
    const auto manager = gui::Gui::managerOf(world_);
    if (!manager) return;
    for (const auto& [id, widget] : manager->widgets()) {
      const uint64_t path = quickHash(id, 3);
      const bool isShown = !manager->pointer.whyHidden(*widget);
      readVariable(path, quickHashOf(std::array{isShown, widget->enabled, widget->checked}, widget->selected),
                   true);
      if (!isShown || !widget->isText()) continue;
      const std::string& text = widget->shownText();
      readText(path + 1, text);
      for (const char* word : {"nan", "inf"}) {
        if (!hasWord(text, word) || observer_.infinities_.writes(word)) continue;
        const std::string subject = "the text of " + withoutNumbers(id);
        notFinite_.push_back(
            {"not-finite", subject, fmt::format("{} is {}", subject, luaString(text)),
             fmt::format("t.falsy(t.visible({0}) and t.text({0}):find(\"%f[%a]{1}%f[%A]\"), {2})",
                         luaString(id), word, luaString(subject + " is finite")),
             word[0] == 'n'});
      }
    }
  }

  /// Adds each changed value together with where the main objects are, and all of the changed values
  /// together.
  void combine() {
    const auto addOnce = [&](uint64_t hash, uint64_t path) {
      if (observer_.combinations_.insert(hash).second) add(FeatureKind::combination, hash, path);
    };
    std::ranges::sort(regions_);
    std::ranges::sort(changed_);
    regions_.resize(std::min(regions_.size(), combinedMovers));
    changed_.resize(std::min(changed_.size(), combinedValues));
    uint64_t values = phase_;
    for (const auto& [path, value] : changed_) {
      values = quickHashOf(value, values);
      for (const auto& [serial, region] : regions_) addOnce(quickHashOf(value, region + phase_), path);
    }
    addOnce(values, 0);
    observer_.flags_ = values;
    if (regions_.size() > 1)
      addOnce(quickHashOf(regions_[0].second, regions_[1].second + observer_.context_), observer_.context_);
  }

  Observer& observer_;
  World& world_;
  lua_State* lua_;
  Observation seen_;
  /// A hash of the scene, the level and the game's state.
  uint64_t phase_ = 0;
  Root root_;
  /// The stack indices of the keys that lead from the root to the value that is being read.
  std::vector<int> keys_;
  Symptoms notFinite_;
  /// The path and a hash of each discrete value that differs from that of the first look.
  std::vector<std::pair<uint64_t, uint64_t>> changed_;
  /// The serial of each main object that has moved, and a hash of its region.
  std::vector<std::pair<uint64_t, uint64_t>> regions_;
};

Observation Observer::observe(World& world, std::string_view state) { return Look(*this, world).take(state); }

}  // namespace testd::engine::explore

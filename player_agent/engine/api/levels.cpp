#include <cmath>

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {
namespace {

/// The handle behind LevelManager. Its state is the world's level index and save data.
struct Levels final : System {
  using System::System;
  [[nodiscard]] std::string_view luaType() const override { return "LevelManager"; }

  [[nodiscard]] int count() const { return static_cast<int>(world().game().levels().size()); }
  [[nodiscard]] bool has(int index) const { return index >= 0 && index < count(); }
  [[nodiscard]] Level at(int index) const {
    return has(index) ? world().game().levels()[static_cast<size_t>(index)] : Level();
  }

  [[nodiscard]] int savedOr(const std::string& key, int fallback) const {
    const double* value = std::get_if<double>(findIn(world().saved, key));
    return value != nullptr ? toInt(*value) : fallback;
  }
};

constexpr const char* resumeKey = "level.resume";
std::string bestKey(int index) { return "level.best." + std::to_string(index); }

void recordBest(Levels& levels, int index, int moves) {
  const bool isFirst = !levels.world().saved.contains(bestKey(index));
  if (isFirst || moves < levels.savedOr(bestKey(index), moves))
    levels.world().saved[bestKey(index)] = static_cast<double>(moves);
}

/// A LevelComponent's slots, numbered row by row. A slot, row or column outside the grid is -1.
struct Grid {
  explicit Grid(const Component& level)
      : cols(std::max(level.getAs<int>("cols"), 1)),
        rows(std::max(level.getAs<int>("rows"), 1)),
        size(std::max(level.number("tileSize"), 1e-4F)),
        originX(level.number("originX")),
        originY(level.number("originY")) {}

  [[nodiscard]] int64_t count() const { return cols * rows; }
  [[nodiscard]] bool has(int64_t slot) const { return slot >= 0 && slot < count(); }
  [[nodiscard]] int64_t col(int64_t slot) const { return has(slot) ? slot % cols : -1; }
  [[nodiscard]] int64_t row(int64_t slot) const { return has(slot) ? slot / cols : -1; }
  [[nodiscard]] int64_t slot(int64_t c, int64_t r) const {
    return c >= 0 && c < cols && r >= 0 && r < rows ? r * cols + c : -1;
  }
  [[nodiscard]] int64_t cellAt(float offset) const {
    return !std::isnan(offset) ? toInt(std::floor(offset / size + 0.5F)) : -1;
  }
  [[nodiscard]] int64_t slotAt(float x, float y) const {
    return slot(cellAt(x - originX), cellAt(y - originY));
  }
  [[nodiscard]] float centreX(int64_t slot) const {
    return has(slot) ? originX + static_cast<float>(col(slot)) * size : 0;
  }
  [[nodiscard]] float centreY(int64_t slot) const {
    return has(slot) ? originY + static_cast<float>(row(slot)) * size : 0;
  }

  int64_t cols;
  int64_t rows;
  float size;
  float originX;
  float originY;
};

int stars(Component& level, int moves) {
  const int64_t par = level.getAs<int>("par");
  return par <= 0 || moves <= par ? 3 : moves <= 2 * par ? 2 : 1;
}

}  // namespace

void bindLevels(Api& api) {
  api.type("LevelManager", Fidelity::real)
      .function("getSingleton()", [](World& world) { return &world.system<Levels>(); })
      .method("count()", [](Levels& levels) { return levels.count(); })
      .method("currentIndex()", [](Levels& levels) { return levels.world().level; })
      .note("The test's `level` option, or 0, until a `loadLevel` lands.")
      .method("hasNext()", [](Levels& levels) { return levels.has(levels.world().level + 1); })
      .method("levelName(index)", [](Levels& levels, int index) { return levels.at(index).name; })
      .method("levelPar(index)", [](Levels& levels, int index) { return levels.at(index).par; })
      .method("levelScene(index)", [](Levels& levels, int index) { return levels.at(index).scene; })
      .method("loadLevel(index)",
              [](Levels& levels, int index) {
                if (levels.has(index)) levels.world().requestScene(levels.at(index).scene, index);
              })
      .method("loadScenePath(path)",
              [](Levels& levels, Text path) { levels.world().requestScene(std::string(path)); })
      .method("resumeLevel()", [](Levels& levels) { return std::max(levels.savedOr(resumeKey, 0), 0); })
      .method("setResumeLevel(index)",
              [](Levels& levels, int index) { levels.world().saved[resumeKey] = static_cast<double>(index); })
      .method("bestMoves(index)",
              [](Levels& levels, int index) { return levels.savedOr(bestKey(index), -1); })
      .method("recordBestMoves(index, moves)", recordBest)
      .as(Fidelity::model)
      .method("saveProgress()", [](Levels& levels) { return flushSave(levels.world()); })
      .note("The same as `save.flush`.");

  api.type("LevelComponent", Fidelity::real)
      .getter("getCols()", "cols")
      .getter("getRows()", "rows")
      .getter("getOriginX()", "originX")
      .getter("getOriginY()", "originY")
      .getter("getGoalSlot()", "goalSlot")
      .getter("getTileSize()", "tileSize")
      .getter("getPar()", "par")
      .method("getSlotCount()", [](Component& level) { return Grid(level).count(); })
      .method("slotForCell(col, row)",
              [](Component& level, int col, int row) { return Grid(level).slot(col, row); })
      .method("slotCol(slot)", [](Component& level, int slot) { return Grid(level).col(slot); })
      .method("slotRow(slot)", [](Component& level, int slot) { return Grid(level).row(slot); })
      .method("slotForPosition(x, y)",
              [](Component& level, float x, float y) { return Grid(level).slotAt(x, y); })
      .method("slotCenterX(slot)", [](Component& level, int slot) { return Grid(level).centreX(slot); })
      .method("slotCenterY(slot)", [](Component& level, int slot) { return Grid(level).centreY(slot); })
      .method("starsForMoves(moves)", stars);
}

}  // namespace testd::engine

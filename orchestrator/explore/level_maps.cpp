#include "orchestrator/explore/level_maps.h"

#include <algorithm>
#include <cmath>

#include "proto/results/features.h"
#include "proto/results/trace_json.h"

namespace testd::explore {
namespace {

using Point = std::array<float, 3>;

constexpr size_t mostCells = 100'000;
/// A visit is that of an object's middle, so the object reaches further.
constexpr float nearby = 1.25F;

Point middleOf(uint64_t packed) {
  const Cell cell = Cell::unpack(packed);
  return {static_cast<float>(cell.x) * Cell::size, static_cast<float>(cell.y) * Cell::size,
          static_cast<float>(cell.z) * Cell::size};
}

Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

bool isNear(const ObjectState& object, const Point& point) {
  const auto& [x, y, z, w] = object.rotation;
  const Point offset{point[0] - object.position[0], point[1] - object.position[1],
                     point[2] - object.position[2]};
  // The offset is turned into the object's own axes.
  const Point once = cross({-x, -y, -z}, offset);
  const Point twice = cross({-x, -y, -z}, once);
  for (size_t axis = 0; axis < offset.size(); ++axis) {
    if (std::abs(offset.at(axis) + 2 * (w * once.at(axis) + twice.at(axis))) > object.size.at(axis) + nearby)
      return false;
  }
  return true;
}

}  // namespace

void LevelMaps::add(const Walked& walked, std::set<std::string>& mapped) {
  for (const auto& [path, objects] : walked.scenes) {
    if (objects.empty() || !mapped.insert(path).second) continue;
    const auto trace = parseTrace(objects);
    if (!trace || trace->frames.empty()) continue;
    for (const auto& [id, state] : trace->frames.front().objects) {
      if (state && state->active) levels_[path].objects[id] = *state;
    }
  }
  for (const Walked::State& state : walked.states) {
    auto& visits = levels_[walked.scenes[state.scene].path].visits;
    for (const uint64_t cell : state.cells) {
      if (visits.size() < mostCells || visits.contains(cell)) ++visits[cell];
    }
  }
}

std::vector<std::string> LevelMaps::unreachedIn(const std::string& scene) const {
  std::vector<std::string> unreached;
  const Level* level = findIn(levels_, scene);
  if (level == nullptr || level->visits.empty()) return unreached;
  for (const auto& object : level->objects) {
    const auto reaches = [&](const auto& visit) { return isNear(object.second, middleOf(visit.first)); };
    if (object.second.body != ObjectState::Body::none && std::ranges::none_of(level->visits, reaches))
      unreached.push_back(object.first);
  }
  return unreached;
}

std::vector<MapRecord> LevelMaps::records() const {
  std::vector<MapRecord> maps;
  for (const auto& [scene, level] : levels_) {
    if (level.objects.empty() && level.visits.empty()) continue;
    MapRecord& map = maps.emplace_back(MapRecord{scene, level.objects, Cell::size, {}, unreachedIn(scene)});
    for (const auto& [cell, count] : level.visits) {
      const auto [x, y, z] = middleOf(cell);
      map.visits.push_back({x, y, z, static_cast<float>(count)});
    }
  }
  return maps;
}

}  // namespace testd::explore

#include "player_agent/engine/inspection/overlaps.h"

#include <fmt/core.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <tuple>
#include <utility>

#include "player_agent/engine/components/rigid_body.h"
#include "player_agent/engine/formats/config_files.h"
#include "player_agent/engine/world/game_object.h"

namespace testd::engine {

std::string layerText(const GameObject& object, const Layers& layers) {
  const auto given = object.find<RigidBody>()->getAs<std::string>("layer");
  const std::string& used = layers.names[layers.indexOf(given)];
  return given.empty() || given == used ? used : fmt::format("{}, as there is no layer {}", used, given);
}

void OverlapFinder::add(const GameObject& object, const ObjectState& state, size_t layer) {
  const auto& [x, y, z, w] = state.rotation;
  Vec3 reach(state.size[0], state.size[1], state.size[2]);
  if (state.shape != ObjectState::Shape::sphere) {
    const glm::mat3 axes = glm::mat3_cast(Quat(w, x, y, z));
    reach = glm::abs(axes[0]) * reach.x + glm::abs(axes[1]) * reach.y + glm::abs(axes[2]) * reach.z;
  }
  boxes_.push_back({&object,
                    layer,
                    state.body == ObjectState::Body::dynamic,
                    state.body == ObjectState::Body::fixed,
                    state.sensor,
                    {state.position[0], state.position[1], state.position[2]},
                    reach});
}

std::vector<std::string> OverlapFinder::finish(const Layers& layers) {
  std::vector<Box> boxes = std::exchange(boxes_, {});
  const auto before = std::exchange(pairs_, {});
  std::vector<std::string> found;
  if (std::ranges::count(layers.matrix, false) == 0) return found;
  std::ranges::sort(boxes, {}, [](const Box& box) { return std::tuple(box.isFixed, box.object->serial()); });
  for (auto a = boxes.begin(); a != boxes.end() && !a->isFixed; ++a) {
    for (auto b = a + 1; b != boxes.end(); ++b) {
      const bool couldTouch = a->isDynamic || b->isDynamic || a->isSensor || b->isSensor;
      if (!couldTouch || layers.collide(a->layer, b->layer) ||
          !glm::all(glm::lessThan(glm::abs(a->centre - b->centre), a->reach + b->reach)))
        continue;
      const auto pair = *pairs_.emplace(a->object->serial(), b->object->serial()).first;
      if (before.contains(pair)) continue;
      found.push_back(fmt::format("'{}' (layer {}) enters '{}' (layer {})", a->object->id(),
                                  layerText(*a->object, layers), b->object->id(),
                                  layerText(*b->object, layers)));
    }
  }
  return found;
}

}  // namespace testd::engine

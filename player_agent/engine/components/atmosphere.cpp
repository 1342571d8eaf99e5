#include "player_agent/engine/components/atmosphere.h"

#include <array>

#include "player_agent/engine/search.h"
#include "player_agent/engine/world/world.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

constexpr std::array presetNumbers{"skyPower", "density", "sunPower", "ambientPower", "fogDensity"};

struct SkyPreset {
  std::string_view name;
  std::array<double, presetNumbers.size()> values;
};

constexpr std::array<SkyPreset, 3> skyPresets{{{"day", {1, 0.47, 1.6, 1, 0}},
                                               {"sunset", {1, 0.9, 1.3, 1.2, 0.0025}},
                                               {"night", {0.1, 0.04, 0.35, 0.8, 0.0015}}}};

}  // namespace

void Atmosphere::set(std::string_view property, Value value) {
  if (property != "preset") return Component::set(property, std::move(value));
  const std::string wanted = lowercase(std::get<std::string>(value));
  const SkyPreset* preset = findBy(skyPresets, &SkyPreset::name, wanted);
  if (preset == nullptr && wanted != "custom")
    return world().warn("there is no sky preset '" + wanted + "'; there are day, sunset, night and custom");
  Component::set(property, wanted);
  for (size_t i = 0; preset != nullptr && i < presetNumbers.size(); ++i)
    Component::set(presetNumbers.at(i), preset->values.at(i));
}

}  // namespace testd::engine

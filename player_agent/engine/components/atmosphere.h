#pragma once

#include "player_agent/engine/components/component.h"

namespace testd::engine {

/// The sky and the fog. Setting `preset` sets the numbers that belong to it.
class Atmosphere final : public Component {
 public:
  void set(std::string_view property, Value value) override;
};

}  // namespace testd::engine

#pragma once

#include "player_agent/engine/components/component.h"
#include "proto/base/string_map.h"

namespace testd::engine {

/// An object's sound effects, by id.
class Sounds final : public Component {
 public:
  struct Source {
    float volume = 1;
    std::string group = "sfx";
  };

  NameMap<Source> sources;
};

}  // namespace testd::engine

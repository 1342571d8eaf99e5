#pragma once

#include "player_agent/engine/components/script.h"
#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// What GameObject:saveTemplate would have written to files, kept for the life of one world.
class Templates final : public System {
 public:
  using System::System;

  /// False for a path that leaves the project.
  bool save(const GameObject& object, std::string_view path);
  /// Adds the saved components that `object` lacks, and sets their properties. False if nothing is at `path`.
  /// Throws ScriptError for a file of the project, whose format is not read.
  bool load(GameObject& object, std::string_view path);

 private:
  struct Part {
    const ComponentType* type = nullptr;
    std::string name;
    /// As in the type's list.
    std::vector<Value> values;
    std::vector<Script::Property> declared;
  };

  NameMap<std::vector<Part>> saved_;
};

}  // namespace testd::engine

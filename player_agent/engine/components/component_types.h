#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "player_agent/engine/formats/value.h"

namespace testd::engine {

class Component;

struct PropertySpec {
  PropertySpec(std::string_view propertyName, Kind propertyKind, std::string_view initialText = "")
      : name(propertyName), kind(propertyKind), initial(parseValue(propertyKind, initialText)) {}

  std::string_view name;
  Kind kind;
  Value initial;
};

/// One of Orkige's built-in component types.
struct ComponentType {
  /// As scenes have it, and the name of its handle's type.
  std::string_view name;
  /// What getComponent takes besides the name; empty if scripts can get no handle to it.
  std::string_view shortName;
  /// Whether a script's `self` has a sibling of this type under the short name.
  bool onSelf = false;
  /// The type to add first if the object lacks it.
  std::string_view needs;
  std::vector<PropertySpec> properties;
  /// Null for a type that is only its properties, and so never updates.
  std::shared_ptr<Component> (*make)() = nullptr;

  [[nodiscard]] const PropertySpec* property(std::string_view propertyName) const;
  /// Throws ScriptError if it has none of that name.
  [[nodiscard]] const PropertySpec& require(std::string_view propertyName) const;
};

const std::vector<ComponentType>& componentTypes();
const ComponentType* findComponentType(std::string_view name);
/// By its short name or its name.
const ComponentType* findComponentTypeForScripts(std::string_view name);

const ComponentType& scriptType();

}  // namespace testd::engine

#pragma once

#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "player_agent/engine/formats/value.h"

namespace testd::engine {

class Component;

struct PropertySpec {
  PropertySpec(std::string_view propertyName, Kind propertyKind, std::string_view initialText = "")
      : name(propertyName), kind(propertyKind), initial(parseValue(propertyKind, initialText)) {
    if (auto* real = std::get_if<double>(&initial)) *real = static_cast<float>(*real);
  }

  std::string_view name;
  Kind kind;
  Value initial;

  /// A number is clamped to this range.
  double least = -std::numeric_limits<double>::infinity();
  double most = std::numeric_limits<double>::infinity();
  /// What happens to the name of a file that cannot be loaded. Unless it is ignored, there is a warning.
  enum class IfMissing { ignored, kept, cleared } ifMissing = IfMissing::ignored;
  /// This is false for an enum, and for a setting that Orkige does not offer as a property.
  bool tweens = true;
};

inline bool canTween(Kind kind) {
  return kind == Kind::integer || kind == Kind::number || kind == Kind::vector || kind == Kind::colour;
}

/// One of Orkige's built-in component types.
struct ComponentType {
  /// The name in scene files, which is also the name of its handle's type.
  std::string_view name;
  /// A second name that getComponent accepts. It is empty if scripts cannot get a handle to this type.
  std::string_view shortName;
  /// Whether a script's `self` has a sibling of this type under the short name.
  bool onSelf = false;
  /// The type to add first if the object lacks it.
  std::string_view needs;
  std::vector<PropertySpec> properties;
  /// Null for a type that only has properties, and so never updates.
  std::shared_ptr<Component> (*make)() = nullptr;

  [[nodiscard]] const PropertySpec* property(std::string_view propertyName) const;
  /// Throws ScriptError if the type has no such property.
  [[nodiscard]] const PropertySpec& require(std::string_view propertyName) const;
};

const std::vector<ComponentType>& componentTypes();
const ComponentType* findComponentType(std::string_view name);
/// Finds a type by its short name or its full name. Types without a short name are not found.
const ComponentType* findComponentTypeForScripts(std::string_view name);

const ComponentType& scriptType();

}  // namespace testd::engine

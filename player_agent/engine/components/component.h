#pragma once

#include <string>
#include <vector>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/components/component_types.h"

namespace testd::engine {

class GameObject;

/// A part of a game object. The base class only stores its type's properties; a subclass adds behaviour.
/// `object`, `world` and the properties are valid from when it is attached until it is retired.
class Component : public Exposed {
 public:
  [[nodiscard]] GameObject& object() const { return *object_; }
  [[nodiscard]] World& world() const;
  [[nodiscard]] const ComponentType& type() const { return *type_; }
  /// Its type's name or its script kind's name, which is unique on its object.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// See GameObject::serial.
  [[nodiscard]] uint64_t serial() const { return serial_; }

  /// Counts the times that a stored property has been set.
  [[nodiscard]] uint64_t revision() const { return revision_; }

  [[nodiscard]] bool enabled() const { return enabled_; }
  /// Whether `init` has been called.
  [[nodiscard]] bool started() const { return started_; }
  /// Whether it is enabled and its object is active.
  [[nodiscard]] bool running() const;

  /// These access a property, and throw ScriptError for an unknown name. `value` must be of the right kind.
  [[nodiscard]] virtual Value get(std::string_view property) const;
  virtual void set(std::string_view property, Value value);

  template <class T>
  [[nodiscard]] T getAs(std::string_view property) const {
    return std::get<T>(get(property));
  }

  /// A number property. Those of a built-in type have 32 bits.
  [[nodiscard]] float number(std::string_view property) const {
    return static_cast<float>(getAs<double>(property));
  }
  /// Returns the property's kind, if tween.property can change it.
  [[nodiscard]] virtual std::optional<Kind> tweenedKind(std::string_view property) const;

  /// Runs `init`, unless the component has already started.
  void start();

  [[nodiscard]] bool hasAliases() const override { return true; }
  [[nodiscard]] std::string_view luaType() const override { return type_->name; }
  [[nodiscard]] std::string deadText() const override;

 protected:
  /// Called once its properties are set and the objects loaded with it exist. The world may not be playing.
  virtual void loaded() {}
  /// Called right before its first update.
  virtual void init() {}
  /// Called in step 3 of World::tick while the component is running. `dt` is game time.
  virtual void update(double /*dt*/) {}
  /// Called when the component is removed, if it has started. All objects still exist.
  virtual void shutdown() {}
  /// Called last, whether or not it has started. It must release all that it holds, especially Lua values.
  virtual void release() {}
  /// Called when `running` may have changed.
  virtual void runningChanged() {}

  /// Restarts the component: the next update runs `init` again.
  void forgetStart() { started_ = false; }

 private:
  friend class GameObject;
  friend class ObjectStore;

  /// Warns, and returns false, if the file that a property names cannot be loaded.
  [[nodiscard]] bool canLoad(const PropertySpec& spec, const std::string& file) const;

  GameObject* object_ = nullptr;
  const ComponentType* type_ = nullptr;
  std::string name_;
  /// Kept for `deadText`, which is called after the object is gone.
  std::string objectId_;
  /// The property values, in the order of the type's list. Empty until one is set.
  std::vector<Value> values_;
  uint64_t serial_ = 0;
  uint64_t revision_ = 0;
  bool enabled_ = true;
  bool started_ = false;
};

}  // namespace testd::engine

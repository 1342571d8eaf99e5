#pragma once

#include <string>
#include <vector>

#include "player_agent/engine/binding/exposed.h"
#include "player_agent/engine/components/component_types.h"

namespace testd::engine {

class GameObject;

/// A part of an object. As it stands it is its type's properties; a subclass adds behaviour. `object`,
/// `world` and the properties can be used from when it is attached until it is retired.
class Component : public Exposed {
 public:
  [[nodiscard]] GameObject& object() const { return *object_; }
  [[nodiscard]] World& world() const;
  [[nodiscard]] const ComponentType& type() const { return *type_; }
  /// Unique on its object: its type's name, or a script kind's.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// See GameObject::serial.
  [[nodiscard]] uint64_t serial() const { return serial_; }

  [[nodiscard]] bool enabled() const { return enabled_; }
  /// Its `init` has been reached.
  [[nodiscard]] bool started() const { return started_; }
  /// It is enabled, and its object is active.
  [[nodiscard]] bool running() const;

  /// A property of its type. Each throws ScriptError for an unknown name. `value` is of the property's kind.
  [[nodiscard]] virtual Value get(std::string_view property) const;
  virtual void set(std::string_view property, Value value);

  template <class T>
  [[nodiscard]] T getAs(std::string_view property) const {
    return std::get<T>(get(property));
  }

  /// Runs `init`, unless that has been reached.
  void start();

  [[nodiscard]] std::string_view luaType() const override { return type_->name; }
  [[nodiscard]] std::string deadText() const override;

 protected:
  /// Once its properties are set and the objects that came with it exist. The world may not be playing.
  virtual void loaded() {}
  /// Right before its first update.
  virtual void init() {}
  /// In step 3 of each frame in which it is running. `dt` is game time.
  virtual void update(double /*dt*/) {}
  /// As it is removed, if it has started. Every object is still there.
  virtual void shutdown() {}
  /// After that, started or not: let go of everything, Lua's values above all.
  virtual void release() {}
  /// `running` may have changed.
  virtual void runningChanged() {}

  /// For a component that begins again: the next update runs `init`.
  void forgetStart() { started_ = false; }

 private:
  friend class GameObject;
  friend class ObjectStore;

  GameObject* object_ = nullptr;
  const ComponentType* type_ = nullptr;
  std::string name_;
  /// For `deadText`, when the object is gone.
  std::string objectId_;
  /// As in the type's list; empty until one is set.
  std::vector<Value> values_;
  uint64_t serial_ = 0;
  bool enabled_ = true;
  bool started_ = false;
};

}  // namespace testd::engine

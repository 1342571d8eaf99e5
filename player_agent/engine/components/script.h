#pragma once

#include <memory>
#include <optional>

#include "player_agent/engine/components/component.h"
#include "player_agent/engine/formats/scene_file.h"

namespace testd {
struct Raised;
}

namespace testd::engine {

struct Scope;

/// One instance of a Lua script: its own environment, its `self`, and the hooks that it defines.
///
/// An error in the chunk or in a hook disables the hooks permanently. The script's tasks, timers and
/// subscriptions continue until the component is removed.
class Script final : public Component {
 public:
  static constexpr std::string_view typeName = "ScriptComponent";

  /// One entry of the script's `properties` table, with this instance's value.
  struct Property {
    std::string name;
    Kind kind;
    Value value;
  };

  /// Adds the scene's property values as text. They are parsed once the script has declared their kinds.
  void addRecords(const std::vector<PropertyRecord>& records);

  /// The properties are known once the script is loaded. Their values are copied into `self` before `init`.
  std::vector<Property>& properties() { return properties_; }

  /// Calls `hook(self, other)`, if the script is running and defines it.
  void notify(const char* hook, GameObject& other);

  /// Shuts the instance down; its next update starts it again.
  void reload();

  /// Starts a new instance at once, and then shuts the old one down.
  void hotReload();
  /// Orkige looks up `update` only once. This makes every frame look it up, so that a test can stub it.
  void lookUpUpdateEachFrame() { updateMayChange_ = true; }

  [[nodiscard]] const std::string& error() const { return error_; }
  /// These are empty until the script has started.
  [[nodiscard]] const Ref& environment() const { return environment_; }
  [[nodiscard]] const Ref& self() const { return self_; }
  [[nodiscard]] const std::shared_ptr<Scope>& scope() const { return scope_; }

  [[nodiscard]] Value get(std::string_view property) const override;
  void set(std::string_view property, Value value) override;
  [[nodiscard]] std::optional<Kind> tweenedKind(std::string_view property) const override;

 private:
  void loaded() override;
  void init() override;
  void update(double dt) override;
  void shutdown() override;
  void release() override;

  /// Runs the file in a new environment, which it leaves on the stack.
  std::optional<Raised> runChunk(const std::shared_ptr<Scope>& scope);
  void readProperties(lua_State* lua);
  void pushSelf(lua_State* lua);
  /// Pushes the hook and `self`, or nothing if there is no such hook.
  bool pushHook(const char* hook);
  void callHook(const char* hook, int arguments);
  void fail(const Raised& raised, const char* hook);

  std::vector<PropertyRecord> records_;
  std::vector<Property> properties_;
  std::shared_ptr<Scope> scope_;
  Ref environment_;
  Ref self_;
  Ref update_;
  std::string error_;
  bool isLoaded_ = false;
  bool updateMayChange_ = false;
};

}  // namespace testd::engine

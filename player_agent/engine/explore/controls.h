#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

struct lua_State;

namespace testd::engine {
struct Binding;
struct InputAction;
}  // namespace testd::engine

namespace testd::engine::explore {

/// See Control in lua_vocab/random_input.lua.
struct Control {
  std::string kind;
  std::string target;
  bool operator==(const Control&) const = default;
};

/// Learns what a game can be played with, from the input that its scripts ask for.
class Controls {
 public:
  /// Sees a call of the engine, whose arguments are on the stack.
  void learnFrom(lua_State* lua, const Binding& binding);

  /// The controls are in the order in which the game first read them.
  [[nodiscard]] const std::vector<Control>& all() const { return controls_; }

  enum class Reading : uint8_t { action, actionX, keyName, keyCode, padButton, tilt, touch, mouse, gui };

 private:
  void add(Control control);
  void addKey(int code, const std::string& target);
  void addAction(const InputAction& action, bool withY);

  std::vector<Control> controls_;
  /// What has been read in each way, so that a call in every frame costs little.
  std::map<Reading, std::set<std::string, std::less<>>> read_;
  std::set<int> keys_;
};

}  // namespace testd::engine::explore

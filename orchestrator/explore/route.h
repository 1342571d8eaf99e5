#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace testd::explore {

/// A call of one of the vocabulary's input verbs.
struct Input {
  std::string verb;
  /// This is Lua source.
  std::string arguments;
  auto operator<=>(const Input&) const = default;

  /// Names the key, axis, finger or widget that it works. A press and its release have the same control.
  [[nodiscard]] std::string control() const;
};

struct Step {
  /// The frames between the return of the call before and this one.
  uint32_t wait = 0;
  /// Each input is stored once, since an archive holds very many steps.
  const Input* input = nullptr;
  bool operator==(const Step&) const = default;
};

/// A point in the playing of some steps: after so many of them, and so many further frames.
struct Moment {
  size_t steps = 0;
  uint32_t wait = 0;
  /// The frame's number since the scene was loaded.
  uint32_t frame = 0;
};

/// The input that leads from the start of a scene to some state. It is how the explorer stores that state.
struct Route {
  std::vector<Step> steps;
  /// The frames after the last step.
  uint32_t wait = 0;
  /// If this is set, the steps from this index on and the last wait are repeated.
  std::optional<size_t> loopFrom;
  bool operator==(const Route&) const = default;

  /// Adds up the waits, which leaves out the few frames that a gesture or a click takes.
  [[nodiscard]] uint64_t waitedFrames(size_t from = 0) const;
  /// The wait before a step, or the last wait if there is no such step.
  uint32_t& waitAt(size_t index) { return index < steps.size() ? steps[index].wait : wait; }
};

Route routeTo(const std::vector<Step>& steps, const Moment& moment);

/// Where a route starts.
struct Origin {
  std::string scene;
  /// The options of a test that starts there, as Lua source without the braces.
  std::string options;
  /// If a file of the project declares the search, these are its path and the name that it gives.
  std::string file;
  std::string name;
};

/// Spells any bytes as a Lua string.
std::string luaQuoted(std::string_view text);

/// Spells a function that returns a user's expression. Its later lines start with `indent`.
std::string luaFunction(const std::string& expression, const std::string& indent = "");

}  // namespace testd::explore

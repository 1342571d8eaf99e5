#pragma once

#include <string>
#include <variant>
#include <vector>

#include "proto/base/string_map.h"

namespace testd::engine {

/// A value that can be saved.
using Saved = std::variant<double, bool, std::string>;

/// Numbers without a needless ".0", booleans as 1 and 0.
std::string textOf(const Saved& value);

/// A world's console variables.
class Cvars {
 public:
  /// `overrides` outlives this.
  explicit Cvars(const StringMap& overrides) : overrides_(&overrides) {}

  /// A variable that exists keeps its value. A new one takes the text held for it, if that parses.
  void define(std::string_view name, Saved initial);
  /// False if there is no such variable, or the text is not of its type.
  bool set(std::string_view name, std::string_view text);
  /// Sets it if it exists, and else holds the text until it does, ahead of any from the project.
  void preset(const std::string& name, const std::string& text);

  [[nodiscard]] const Saved* find(std::string_view name) const { return findIn(values_, name); }

  /// Takes back the values that `earlier` has. Variables registered since stay, with their first values.
  /// Returns the names that had changed.
  std::vector<std::string> restore(const Cvars& earlier);

 private:
  const StringMap* overrides_;
  StringMap presets_;
  NameMap<Saved> defaults_;
  NameMap<Saved> values_;
};

}  // namespace testd::engine

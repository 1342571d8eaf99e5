#pragma once

#include <string>
#include <variant>
#include <vector>

#include "proto/base/string_map.h"

namespace testd::engine {

/// A value that can be saved.
using Saved = std::variant<double, bool, std::string>;

/// Formats a value: numbers with 17 digits, and booleans as 1 and 0.
std::string textOf(const Saved& value);

/// A world's console variables. Their numbers have 32 bits.
class Cvars {
 public:
  /// `overrides` must outlive this object.
  explicit Cvars(const StringMap& overrides) : overrides_(&overrides) {}

  /// Registers a variable, unless it exists. A preset or an override replaces `initial` if it parses.
  void define(std::string_view name, Saved initial);
  /// Registers `name` if it is one of Orkige's own variables, and returns this object. Call it before a
  /// script uses a name, so that no world pays for the others.
  Cvars& including(std::string_view name);
  /// Returns false if there is no such variable, or if the text does not parse as its type.
  bool set(std::string_view name, std::string_view text);
  /// Sets a variable now, or else when it is registered. This takes precedence over the project's overrides.
  void preset(const std::string& name, const std::string& text);

  /// Forgets every variable, but not the presets.
  void undefineAll() {
    values_.clear();
    defaults_.clear();
  }

  [[nodiscard]] const Saved* find(std::string_view name) const { return findIn(values_, name); }

  /// Restores the values that `earlier` has. Variables registered since then are reset to their initial
  /// values. Returns the names that had changed.
  std::vector<std::string> restore(const Cvars& earlier);

 private:
  const StringMap* overrides_;
  StringMap presets_;
  NameMap<Saved> defaults_;
  NameMap<Saved> values_;
};

}  // namespace testd::engine

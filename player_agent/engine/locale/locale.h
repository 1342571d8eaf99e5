#pragma once

#include <string>
#include <vector>

#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// A world's translations, and the language that it is in.
class Locale final : public System {
 public:
  /// Reads the project's XLIFF files. One that cannot be used is dropped, with a warning.
  explicit Locale(World& home);

  /// The text in the active language, else in the source language, else the key; with `%%0%%` and so on
  /// filled in from `arguments`.
  [[nodiscard]] std::string translate(std::string_view key,
                                      const std::vector<std::string_view>& arguments = {}) const;

  /// False, and no change, unless the language is loaded.
  bool setLanguage(std::string_view tag);
  [[nodiscard]] const std::string& language() const { return language_; }
  [[nodiscard]] const std::string& sourceLanguage() const { return source_; }
  /// Sorted.
  [[nodiscard]] std::vector<std::string> languages() const;

 private:
  void load(const std::string& path);
  [[nodiscard]] const std::string* find(std::string_view tag, std::string_view key) const;

  /// By language, then by key.
  NameMap<StringMap> texts_;
  std::string source_;
  std::string language_;
};

/// The translation of what follows a leading `@`; any other text as it is.
std::string resolveText(World& world, std::string_view text);

}  // namespace testd::engine

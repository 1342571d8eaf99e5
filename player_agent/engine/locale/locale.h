#pragma once

#include <string>
#include <vector>

#include "player_agent/engine/world/world.h"

namespace testd::engine {

/// A world's translations, and its current language.
class Locale final : public System {
 public:
  /// Reads the project's XLIFF files. A file that cannot be used is skipped with a warning.
  explicit Locale(World& home);

  /// Returns the text in the active language, or else in the source language, or else the key. Placeholders
  /// such as `%%0%%` are filled in from `arguments`.
  [[nodiscard]] std::string translate(std::string_view key,
                                      const std::vector<std::string_view>& arguments = {}) const;

  /// Takes the language of the world's screen, or else of ORKIGE_LANGUAGE, if that has changed.
  void screenChanged() override;

  /// Returns false and changes nothing unless the language is loaded.
  bool setLanguage(std::string_view tag);
  [[nodiscard]] const std::string& language() const { return language_; }
  [[nodiscard]] const std::string& sourceLanguage() const { return source_; }
  /// Returns the tags of the loaded languages, sorted.
  [[nodiscard]] std::vector<std::string> languages() const;

 private:
  void load(const std::string& path);
  [[nodiscard]] const std::string* find(std::string_view tag, std::string_view key) const;

  /// By language, then by key.
  NameMap<StringMap> texts_;
  std::string source_;
  std::string language_;
  /// The language that was last asked for from outside the game.
  std::optional<std::string> wanted_;
};

/// Translates "@key". Any other text is returned unchanged.
std::string resolveText(World& world, std::string_view text);

}  // namespace testd::engine

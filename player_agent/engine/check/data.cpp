#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/check/files.h"
#include "player_agent/engine/formats/catalog.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/atlas.h"
#include "player_agent/engine/gui/layout_file.h"
#include "player_agent/engine/gui/text.h"
#include "player_agent/engine/locale/xliff.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::engine::check {
namespace {

class DataCheck {
 public:
  DataCheck(const Names& names, const std::string& path)
      : names_(names),
        content_(names.game.content()),
        path_(path),
        source_(content_.readText(path, limits::dataBytes).bytes) {}

  Findings run() {
    const std::string_view kind = std::string_view(path_).substr(path_.rfind('.'));
    if (path_ == names_.game.manifest().file) checkManifest();
    if (kind == ".olayers") readLayers(content_, path_);
    if (kind == ".ocatalog") Catalog::parse(source_, path_);
    if (kind == ".ogui") gui::Atlas::parse(source_, path_);
    if (kind == ".ogui" || kind == ".omat") checkFileNames();
    if (kind == ".olevels") checkLevels();
    if (kind == ".oactions") checkActions();
    if (kind == ".xlf") checkTranslations();
    if (kind == ".oui") checkTexts();
    return std::move(found_);
  }

 private:
  void add(std::string_view text, std::optional<Problem> problem, int from = 1) {
    if (problem) found_.push_back({path_, lineOf(source_, text, from), std::move(*problem)});
  }

  void checkManifest() {
    const StringMap& settings = names_.game.manifest().settings;
    for (const char* key : {"input.actions", "physics.layers", "levels", "store.catalog"})
      add(lookup(settings, key), names_.resolve(Named::path, lookup(settings, key)));
    const std::string folder = lookup(settings, "localisation");
    if (!folder.empty() && names_.sources().empty())
      add("localisation", Problem{"file", "the folder '" + folder + "' has no .xlf file that can be read"});
  }

  /// For a format whose lines name textures and fonts.
  void checkFileNames() {
    int number = 0;
    for (const std::string_view line : split(source_, '\n')) {
      ++number;
      for (const std::string_view word : words(line.substr(0, line.find('#')), " \t\r=")) {
        const std::string extension = lowercase(word.substr(std::min(word.rfind('.'), word.size())));
        if (hasWord(".png .jpg .dds .ttf .svg", extension))
          add(word, names_.resolve(Named::asset, word), number);
      }
    }
  }

  void checkLevels() {
    for (const Level& level : readLevels(content_, path_))
      add(level.scene, names_.resolve(Named::path, level.scene));
  }

  void checkActions() {
    for (const InputAction& action : readActions(content_, path_)) {
      if (action.bindings.empty())
        add('"' + action.name + '"',
            Problem{"action", "the action '" + action.name + "' is bound to nothing", false});
    }
  }

  void checkTranslations() {
    const Xliff file = readXliff(content_, path_);
    const StringMap* texts = findIn(names_.translations(), file.targetLanguage);
    for (const auto& [key, source] : texts != nullptr ? names_.sources() : StringMap()) {
      if (texts->contains(key)) continue;
      add('"' + key + '"',
          Problem{"untranslated",
                  fmt::format("'{}' has no finished text in {}, so it is shown in {}", key,
                              file.targetLanguage, file.sourceLanguage),
                  false},
          file.line);
    }
  }

  void checkTexts() {
    for (const gui::LayoutSection& section : gui::parseLayout(source_, path_)) {
      std::vector<std::string> texts = gui::itemsOf(section.text("items"));
      texts.push_back(section.text("text"));
      for (const std::string& text : texts) {
        if (text.starts_with('@'))
          add(text, names_.resolve(Named::translation, text.substr(1)), section.line);
      }
    }
  }

  const Names& names_;
  const Content& content_;
  const std::string path_;
  const std::string source_;
  Findings found_;
};

}  // namespace

Findings checkData(const Names& names, const std::string& path) { return DataCheck(names, path).run(); }

}  // namespace testd::engine::check

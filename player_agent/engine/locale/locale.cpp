#include "player_agent/engine/locale/locale.h"

#include <fmt/core.h>

#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/locale/xliff.h"
#include "player_agent/engine/search.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

/// Fills in the placeholders in one pass, so that an argument is never mistaken for a placeholder.
std::string filled(std::string_view text, const std::vector<std::string_view>& arguments) {
  constexpr std::string_view mark = "%%";
  std::string result;
  for (size_t open = text.find(mark); open != std::string_view::npos; open = text.find(mark)) {
    result += text.substr(0, open);
    text.remove_prefix(open);
    const size_t close = std::min(text.find_first_not_of("0123456789", mark.size()), text.size());
    const auto index = parseInteger(text.substr(mark.size(), close - mark.size()));
    const bool fills =
        index && static_cast<size_t>(*index) < arguments.size() && text.substr(close).starts_with(mark);
    result += fills ? arguments[static_cast<size_t>(*index)] : text.substr(0, 1);
    text.remove_prefix(fills ? close + mark.size() : 1);
  }
  return result.append(text);
}

}  // namespace

Locale::Locale(World& home) : System(home) {
  const GameData& game = home.game();
  std::string folder = lookup(game.manifest().settings, "localisation");
  if (folder.empty()) return;
  while (folder.ends_with('/')) folder.pop_back();
  while (folder.starts_with("./")) folder.erase(0, 2);
  if (folder == ".") folder.clear();

  bool anyFile = false;
  for (const std::string& path : game.content().list(folder).files) {
    if (!path.ends_with(".xlf") || path.find('/', folder.size() + 1) != std::string::npos) continue;
    anyFile = true;
    try {
      load(path);
    } catch (const InputError& error) {
      home.warn(fmt::format("a translation file is dropped: {}", error.what()));
    }
  }
  if (!anyFile) {
    home.warn(
        fmt::format("{}: the setting localisation names '{}', which has no .xlf file; loc gives its keys",
                    game.manifest().file, folder));
  }

  Locale::screenChanged();
}

void Locale::screenChanged() {
  const std::string wanted =
      lookup(world().screen, "language", world().game().environment("ORKIGE_LANGUAGE"));
  if (std::exchange(wanted_, wanted) == wanted) return;
  language_ = source_;
  if (!wanted.empty() && !setLanguage(wanted) && !texts_.empty() && !world().screen.contains("language"))
    world().warn(fmt::format("the language '{}' is not one of {}", wanted, join(languages(), ", ")));
}

void Locale::load(const std::string& path) {
  const Xliff file = readXliff(world().game().content(), path);
  if (source_.empty()) source_ = file.sourceLanguage;
  if (file.sourceLanguage != source_) {
    throw InputError(
        fmt::format("{}:{}: its source language is '{}', but that of the files before it is '{}'", path,
                    file.line, file.sourceLanguage, source_));
  }
  const auto add = [this](const std::string& tag, const StringMap& texts) {
    StringMap& known = texts_[tag];
    for (const auto& [key, text] : texts) known[key] = text;
  };
  add(source_, file.sources);
  if (!file.targetLanguage.empty()) add(file.targetLanguage, file.targets);
}

const std::string* Locale::find(std::string_view tag, std::string_view key) const {
  const StringMap* texts = findIn(texts_, tag);
  return texts != nullptr ? findIn(*texts, key) : nullptr;
}

std::string Locale::translate(std::string_view key, const std::vector<std::string_view>& arguments) const {
  const std::string* text = find(language_, key);
  if (text == nullptr) text = find(source_, key);
  return filled(text != nullptr ? *text : key, arguments);
}

bool Locale::setLanguage(std::string_view tag) {
  if (!texts_.contains(tag)) return false;
  language_ = tag;
  return true;
}

std::vector<std::string> Locale::languages() const { return keysOf(texts_); }

std::string resolveText(World& world, std::string_view text) {
  return text.starts_with('@') ? world.system<Locale>().translate(text.substr(1)) : std::string(text);
}

}  // namespace testd::engine

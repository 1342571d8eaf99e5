#include "player_agent/engine/check/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "player_agent/engine/components/component_types.h"
#include "player_agent/engine/formats/keys.h"
#include "player_agent/engine/formats/scene_file.h"
#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/atlas_files.h"
#include "player_agent/engine/gui/layout_file.h"
#include "player_agent/engine/locale/xliff.h"
#include "player_agent/engine/search.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"
#include "proto/project/lua_lexer.h"

namespace testd::engine::check {
namespace {

constexpr std::string_view engineEvents =
    "gui.clicked gui.toggled gui.submitted gui.valueChanged gui.dialogResult gui.screenPushed "
    "gui.screenPopped gui.toastShown physics.contactBegin physics.contactEnd game.stateChanged app.pause "
    "app.resume";

template <class Items, class Name>
std::vector<std::string> namesOf(const Items& items, Name name) {
  std::vector<std::string> names;
  for (const auto& item : items) names.emplace_back(std::invoke(name, item));
  return names;
}

std::optional<Problem> unlessAmong(const char* rule, std::string_view what, std::string_view name,
                                   const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) > 0) return std::nullopt;
  return missingAmong(rule, what, name, known);
}

std::vector<std::string> allKeyNames() {
  std::vector<std::string> names;
  for (int code = 1; code < keys::count; ++code) names.push_back(keyName(code));
  return names;
}

/// Whether two names differ only in their digits, as the members of a series do.
bool areOfOneSeries(std::string a, std::string b) {
  for (std::string* each : {&a, &b}) std::erase_if(*each, [](char c) { return c >= '0' && c <= '9'; });
  return a == b;
}

}  // namespace

Problem missingAmong(const char* rule, std::string_view what, std::string_view name,
                     const std::vector<std::string>& known) {
  const std::string hint =
      didYouMean(name, known,
                 known.empty() || known.size() > 8
                     ? ""
                     : (known.size() == 1 ? "there is " : "there are ") + join(known, ", "));
  return {rule, fmt::format("{} '{}' does not exist{}{}", what, name, hint.empty() ? "" : "; ", hint)};
}

Names::Names(GameData& of) : game(of), files_(of.content().list("").files) {
  for (const std::string_view event : words(engineEvents)) things_.emplace(event);

  std::vector<std::string> ownAtlases;
  for (const std::string& path : files_) {
    if (path.starts_with("tests/") || !isChecked(path)) continue;
    const std::string_view name = fileNameOf(path);
    if (name.ends_with(".ogui")) ownAtlases.emplace_back(name.substr(0, name.rfind('.')));
    try {
      readFile(path);
    } catch (const std::runtime_error&) {
      continue;  // The check of that file reports it.
    }
  }
  if (atlases_.empty()) atlases_ = ownAtlases;
  if (atlases_.empty()) atlases_.emplace_back("gui_default");
  if (std::ranges::count(ownAtlases, "gui_default") == 0 && std::ranges::count(atlases_, "gui_default") > 0) {
    for (const auto& [name, size] : gui::defaultAtlas().sprites) sprites_.insert(name);
  }
}

void Names::readScript(std::string_view source) {
  for (const Literal& literal : literalsOf(source)) {
    const auto uses = namedArgumentsOf(literal.callee);
    const auto is = [&](Named kind) {
      return std::ranges::any_of(
          uses, [&](const auto& use) { return use.index == literal.index && use.kind == kind; });
    };
    if (!is(Named::thing)) things_.emplace(literal.text);
    if (is(Named::atlas) && std::ranges::count(atlases_, literal.text) == 0)
      atlases_.emplace_back(literal.text);
    if (literal.callee == ":hasAction") optionalActions_.emplace(literal.text);
  }
  // A function's name is the last word between `function` and its bracket, or the word before `= function`.
  LuaLexer lexer(source);
  std::array<LuaToken, 3> last{};
  bool inName = false;
  for (LuaToken token = lexer.next(); token.kind != LuaToken::Kind::end; token = lexer.next()) {
    if (token.is("(") && std::exchange(inName, false))
      functions_.emplace(last[2].is("function") && last[1].is("=") ? last[0].text : last[2].text);
    inName = inName || token.is("function");
    last = {last[1], last[2], token};
  }
}

void Names::readFile(const std::string& path) {
  const Content& content = game.content();
  if (path.ends_with(".oscene") || path.ends_with(".oprefab")) {
    for (const ObjectRecord& object :
         (path.ends_with(".oscene") ? readScene : readPrefab)(content, path).objects) {
      things_.insert(object.id);
      things_.insert(object.tags.begin(), object.tags.end());
    }
  } else if (path.ends_with(".xlf")) {
    Xliff file = readXliff(content, path);
    sources_.merge(file.sources);
    if (!file.targetLanguage.empty() && file.targetLanguage != file.sourceLanguage)
      translations_[file.targetLanguage].merge(file.targets);
  } else if (path.ends_with(".lua")) {
    readScript(content.readText(path, limits::scriptBytes).bytes);
  } else if (path.ends_with(".oui")) {
    for (const auto& section : gui::parseLayout(content.readText(path, limits::dataBytes).bytes, path))
      things_.insert(section.id);
  } else if (path.ends_with(".ogui")) {
    for (const auto& [name, size] :
         gui::Atlas::parse(content.readText(path, limits::dataBytes).bytes, path).sprites)
      sprites_.insert(name);
  }
}

std::optional<Problem> Names::resolveFile(Named kind, std::string_view name) const {
  const bool isAsset = kind == Named::asset;
  if (isAsset ? game.assets().resolves(name)
              : game.content().exists(name) || !game.assets().pathOfName(name).empty())
    return std::nullopt;
  const bool isBare = isAsset && name.find('/') == std::string_view::npos;
  const std::string extension = lowercase(name.substr(std::min(name.rfind('.'), name.size())));
  std::vector<std::string> alike;
  std::string moved;
  for (const std::string& path : files_) {
    const std::string_view shown = isBare ? fileNameOf(path) : path;
    if (shown != name && lowercase(shown) == lowercase(name))
      return Problem{"case",
                     fmt::format("'{}' differs in its letter case from the file \"{}\"", name, shown)};
    if (fileNameOf(path) == fileNameOf(name)) moved = path;
    if (lowercase(path).ends_with(extension) && shown != name) alike.emplace_back(shown);
  }
  Problem problem = missingAmong(isAsset ? "asset" : "file", isAsset ? "the asset" : "the file", name,
                                 moved.empty() ? alike : std::vector{moved});
  problem.isError = kind != Named::dataFile;
  return problem;
}

std::optional<Problem> Names::resolveProperty(std::string_view type, std::string_view name) const {
  const ComponentType* found = game.componentType(type);
  if (found == nullptr) found = findComponentTypeForScripts(type);
  if (found == nullptr) return missingAmong("property", "the component", type, game.componentNames());
  // A script declares its properties as it runs.
  if (found == &scriptType() || name.empty()) return std::nullopt;
  return unlessAmong("property", fmt::format("{}'s property", found->name), name,
                     namesOf(found->properties, &PropertySpec::name));
}

std::optional<Problem> Names::resolve(Named kind, std::string_view name, std::string_view next) const {
  if (name.empty()) return std::nullopt;
  switch (kind) {
    case Named::atlas:
      return resolveFile(Named::asset, std::string(name) + ".ogui");
    case Named::action:
      if (optionalActions_.contains(name)) return std::nullopt;
      return unlessAmong("action", "the action", name, namesOf(game.actions(), &InputAction::name));
    case Named::key:
      if (keyNamed(name)) return std::nullopt;
      return missingAmong("key", "the key", name, allKeyNames());
    case Named::layer:
      return unlessAmong("layer", "the layer", name, game.layers().names);
    case Named::translation:
      // Without translations, a key is meant to be its own text.
      if (sources_.empty() || sources_.contains(name)) return std::nullopt;
      return missingAmong("translation", "the translation", name, keysOf(sources_));
    case Named::sprite:
      if (name == "none" || sprites_.contains(name)) return std::nullopt;
      return missingAmong("sprite", "the sprite", name, {sprites_.begin(), sprites_.end()});
    case Named::property:
      return resolveProperty(name, next);
    case Named::thing: {
      const auto near =
          things_.contains(name) ? std::nullopt : nearest(name, {things_.begin(), things_.end()});
      if (!near || areOfOneSeries(*near, std::string(name))) return std::nullopt;
      return Problem{"name",
                     fmt::format("nothing in the project is named '{}'; did you mean \"{}\"?", name, *near),
                     false};
    }
    default:
      return resolveFile(kind, name);
  }
}

}  // namespace testd::engine::check

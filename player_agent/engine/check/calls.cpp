#include "player_agent/engine/check/calls.h"

#include <algorithm>
#include <map>
#include <set>

#include "player_agent/engine/formats/words.h"
#include "player_agent/lua/memory_meter.h"
#include "proto/project/lua_lexer.h"

namespace testd::engine::check {
namespace {

std::multimap<std::string_view, NamedArgument> listNamedArguments() {
  using enum Named;
  const Unmetered unmetered;
  const std::vector<NamedArgument> rows{
      {":loadSprite :loadSpriteFromAtlas :setTexture :loadShape :setShapeAsset :loadModel "
       ":setMaterialReference :loadAnimation :loadLayout",
       0, asset},
      {"music.play music.crossFade :addSound screens.define :setAtmosphereSky", 1, asset},
      {"GuiManager", 1, atlas},
      {"script.require world.spawn world.loadScene screen.loadScene :loadScenePath :setScriptFile", 0, path},
      {"data.read data.readJson", 0, dataFile},
      {":down :pressed :released :value :value2", 0, action},
      {"input.keyDown", 0, key},
      {":setLayer", 0, layer},
      {"loc", 0, translation},
      {":setSprite", 0, sprite},
      {":createButton :createProgressBar :createDropDown :createDecorWidget :createTextEntry", 1, sprite},
      {":createSelectMenu :createSlider", 2, sprite},
      {"tween.property", 1, property},
      {"world.get world.exists world.despawn world.findByTag world.getComponent world.getTransform "
       "world.getRigidBody world.getSprite world.getModel world.getParticles world.getCamera world.getSound "
       "world.getAnimation world.getScript tween.move tween.scale tween.rotate tween.fade tween.property "
       "events.subscribe :hasTag :findWidget :findLabel :findButton :findCheckBox :findSlider "
       ":findSelectMenu :findProgressBar :findDecor :findTextEntry :findScrollView screens.push "
       "screens.replace save.get save.getNumber save.getBool save.getString save.has",
       0, thing}};
  std::multimap<std::string_view, NamedArgument> byCallee;
  for (const NamedArgument& row : rows) {
    for (const std::string_view callee : words(row.callee))
      byCallee.emplace(callee, NamedArgument{callee, row.index, row.kind});
  }
  return byCallee;
}

/// The last token is the end.
std::vector<LuaToken> tokensOf(std::string_view source) {
  std::vector<LuaToken> tokens;
  for (LuaLexer lexer(source); tokens.empty() || tokens.back().kind != LuaToken::Kind::end;)
    tokens.push_back(lexer.next());
  return tokens;
}

/// Returns the names of the source's parameters and local variables, which may hide the engine's tables.
std::set<std::string_view> localNamesIn(const std::vector<LuaToken>& tokens) {
  std::set<std::string_view> names;
  for (size_t at = 0; at < tokens.size(); ++at) {
    const bool isFunction = tokens[at].is("function");
    if (!isFunction && !tokens[at].is("local") && !tokens[at].is("for")) continue;
    size_t before = at;
    while (isFunction && before + 1 < tokens.size() && !tokens[before].is("(")) ++before;
    for (; before + 2 < tokens.size() && tokens[before + 1].kind == LuaToken::Kind::word; before += 2) {
      names.insert(tokens[before + 1].text);
      if (!tokens[before + 2].is(",")) break;
    }
  }
  return names;
}

/// Returns the name of what is called by the argument list that starts at `tokens[at]`.
std::string calleeBefore(const std::vector<LuaToken>& tokens, size_t at) {
  const auto back = [&](size_t count) { return count <= at ? tokens[at - count] : LuaToken(); };
  if (back(1).kind != LuaToken::Kind::word) return "";
  std::string name(back(1).text);
  if (back(2).is(":")) return ":" + name;
  if (!back(2).is(".")) return name;
  return back(4).is(".") ? "" : std::string(back(3).text) + "." + name;
}

}  // namespace

std::vector<NamedArgument> namedArgumentsOf(std::string_view callee) {
  static const auto byCallee = listNamedArguments();
  std::vector<NamedArgument> found;
  for (auto [each, end] = byCallee.equal_range(callee); each != end; ++each) found.push_back(each->second);
  return found;
}

std::optional<std::vector<std::string>> propertiesDeclaredIn(std::string_view source) {
  const std::vector<LuaToken> tokens = tokensOf(source);
  const auto isTheTable = [](const LuaToken& token) { return token.text == "properties"; };
  const auto uses = std::ranges::count_if(tokens, isTheTable);
  auto token = std::ranges::find_if(tokens, isTheTable);
  if (uses > 1 || (uses == 1 && (tokens.end() - token < 3 || !token[1].is("=") || !token[2].is("{"))))
    return std::nullopt;
  std::vector<std::string> names;
  for (int depth = 0; token != tokens.end() && token->kind != LuaToken::Kind::end; ++token) {
    depth += token->is("{") ? 1 : token->is("}") ? -1 : 0;
    if (depth == 0 && token->is("}")) break;
    if (depth == 1 && token->is("[")) return std::nullopt;
    if (depth == 1 && token[1].is("=")) names.emplace_back(token->text);
  }
  return names;
}

std::vector<Literal> literalsOf(std::string_view source) {
  const std::vector<LuaToken> tokens = tokensOf(source);
  const auto isWhole = [&](size_t at) {
    return at + 1 < tokens.size() && tokens[at].kind == LuaToken::Kind::string &&
           (tokens[at + 1].is(",") || tokens[at + 1].is(")"));
  };

  // For each bracket that is open: what it calls, and how many commas it has had.
  std::vector<std::pair<std::string, size_t>> open{{"", 0}};
  std::vector<Literal> literals;
  for (size_t at = 0; at + 1 < tokens.size(); ++at) {
    const LuaToken& token = tokens[at];
    if (token.is("(") || token.is("{") || token.is("["))
      open.emplace_back(token.is("(") ? calleeBefore(tokens, at) : "", 0);
    if ((token.is(")") || token.is("}") || token.is("]")) && open.size() > 1) open.pop_back();
    if (token.is(",")) ++open.back().second;
    if (token.kind != LuaToken::Kind::string || token.text.find('\\') != std::string_view::npos) continue;
    Literal& literal = literals.emplace_back(Literal{token.text, calleeBefore(tokens, at)});
    if (at == 0 || !isWhole(at) || !(tokens[at - 1].is("(") || tokens[at - 1].is(","))) continue;
    std::tie(literal.callee, literal.index) = open.back();
    if (tokens[at + 1].is(",") && isWhole(at + 2)) literal.next = tokens[at + 2].text;
  }
  const std::set<std::string_view> hidden = localNamesIn(tokens);
  for (Literal& literal : literals) {
    if (hidden.contains(std::string_view(literal.callee).substr(0, literal.callee.find('.'))))
      literal.callee.clear();
  }
  return literals;
}

}  // namespace testd::engine::check

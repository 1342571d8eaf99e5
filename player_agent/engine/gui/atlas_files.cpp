#include "player_agent/engine/gui/atlas_files.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/gui/true_type.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/sandbox.h"
#include "proto/base/limits.h"

namespace testd::engine::gui {
namespace {

/// The measurements of the font that comes with Orkige. A character beyond ASCII counts as wide as a digit.
struct Nunito final : TrueType {
  [[nodiscard]] std::optional<Font::Glyph> glyph(char32_t code, float height) const override {
    constexpr float unitsHigh = 1364;
    constexpr std::array<int16_t, 95> units{
        246, 211, 342, 600, 600, 916, 664, 202, 281, 281, 448, 600, 211, 416, 211, 256, 600, 600,  600,
        600, 600, 600, 600, 600, 600, 600, 211, 211, 600, 600, 600, 429, 943, 716, 666, 667, 725,  570,
        536, 718, 751, 234, 297, 590, 527, 844, 732, 751, 616, 751, 654, 600, 586, 720, 667, 1091, 631,
        577, 575, 281, 256, 281, 600, 500, 338, 514, 568, 455, 568, 523, 306, 570, 553, 212, 215,  468,
        275, 838, 553, 538, 568, 568, 327, 475, 320, 545, 504, 830, 506, 504, 454, 318, 244, 318,  600};
    const char32_t known = code >= ' ' && code <= '~' ? code : '0';
    const float advance = static_cast<float>(units.at(known - ' ')) * (height / unitsHigh);
    return Font::Glyph{advance, std::round(advance)};
  }
  [[nodiscard]] float lineHeight(float height) const override { return height; }
};

std::shared_ptr<const TrueType> loadFace(GameData& game, const std::string& name) {
  const std::string path = game.assets().pathOfName(name);
  if (path.empty()) return name == "Nunito-Regular.ttf" ? std::make_shared<Nunito>() : nullptr;
  return TrueType::read(game.content().read(path, limits::sceneBytes).bytes);
}

}  // namespace

Atlas defaultAtlas() {
  // The width of each character from '!' on, in the font's own pixels.
  constexpr std::string_view columns =
      "1355551335535255355555555234545555555555355555555555555555353553555555553443555555555555554145";
  Atlas atlas;
  float pixel = 0;
  for (const auto& [index, name] : {std::pair(9, "body"), {24, "heading"}, {36, "display"}, {48, "title"}}) {
    pixel += 2;
    Font& font = atlas.fonts[index] = {.name = name, .lineHeight = 9 * pixel, .space = 4 * pixel};
    char32_t code = '!';
    for (const char digit : columns) {
      font.widths[code] = static_cast<float>(digit - '0') * pixel;
      font.advances[code] = font.widths[code] + pixel;
      ++code;
    }
  }
  for (const char* state : {"", "_over", "_down", "_disabled"})
    atlas.sprites[std::string("button") + state] = {64, 24};
  atlas.sprites.insert({{"panel", {48, 48}},
                        {"progressbar", {96, 16}},
                        {"progressbar_bar", {88, 10}},
                        {"checkbox_off", {28, 28}},
                        {"checkbox_on", {28, 28}},
                        {"select_menu_field", {96, 24}},
                        {"select_menu_field_left", {16, 24}},
                        {"select_menu_field_right", {16, 24}},
                        {"select_menu_pin", {20, 24}}});
  return atlas;
}

Atlas loadAtlas(World& world, const std::string& name) {
  GameData& game = world.game();
  const std::string path = game.assets().pathOfName(name + ".ogui");
  if (path.empty() && name == "gui_default") return defaultAtlas();
  if (path.empty()) {
    throw ScriptError(fmt::format(
        "the atlas '{}.ogui' is not in the project; add it, or use 'gui_default', which Orkige has", name));
  }
  const FileRead file = game.content().readText(path, limits::dataBytes);
  if (!file) throw ScriptError(fmt::format("the atlas '{}' {}", path, file.problem));
  Atlas atlas = Atlas::parse(file.bytes, path);

  NameMap<std::shared_ptr<const TrueType>> faces;
  for (auto& [index, font] : atlas.fonts) {
    if (font.file.empty()) continue;
    if (!faces.contains(font.file)) faces[font.file] = loadFace(game, font.file);
    font.face = faces[font.file];
    if (!font.face) {
      world.warn(fmt::format("{}: font {} is left out, since '{}' is missing or is not a whole TrueType file",
                             path, index, font.file));
      continue;
    }
    font.lineHeight = font.face->lineHeight(font.height);
    font.space = font.glyph(' ').value_or(Font::Glyph()).advance;
  }
  std::erase_if(atlas.fonts, [](const auto& each) { return !each.second.file.empty() && !each.second.face; });
  return atlas;
}

}  // namespace testd::engine::gui

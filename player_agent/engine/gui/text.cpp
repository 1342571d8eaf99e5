#include "player_agent/engine/gui/text.h"

#include <utf8.h>

#include <algorithm>

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/formats/words.h"
#include "proto/base/text.h"

namespace testd::engine::gui {
namespace {

bool continues(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U; }

}  // namespace

size_t nextCharacter(std::string_view text, size_t at) {
  if (at >= text.size()) return text.size();
  ++at;
  while (at < text.size() && continues(text[at])) ++at;
  return at;
}

size_t previousCharacter(std::string_view text, size_t at) {
  if (at == 0) return 0;
  --at;
  while (at > 0 && continues(text[at])) --at;
  return at;
}

size_t countCharacters(std::string_view text) {
  return text.size() - static_cast<size_t>(std::count_if(text.begin(), text.end(), continues));
}

char32_t codeOf(std::string_view character) {
  const char* start = character.begin();
  return isValidUtf8(character) ? utf8::unchecked::next(start) : static_cast<unsigned char>(*start);
}

std::optional<double> parseFloat(std::string_view text) {
  const auto value = tryParse(Kind::number, text);
  return value ? std::optional(std::get<double>(*value)) : std::nullopt;
}

std::vector<std::string> itemsOf(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view part : words(text, "|")) {
    items.emplace_back(trim(part));
  }
  if (text.empty()) items.emplace_back();
  return items;
}

}  // namespace testd::engine::gui

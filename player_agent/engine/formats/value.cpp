#include "player_agent/engine/formats/value.h"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <sstream>

#include "proto/base/text.h"

namespace testd::engine {
namespace {

std::optional<double> parseFloat(std::string_view text) {
  const auto number = parseNumber(text);
  return number && std::abs(*number) <= FLT_MAX ? number : std::nullopt;
}

/// Parses exactly `count` numbers, separated by spaces. Each may be directly followed by a comma.
std::optional<Colour> parseFloats(std::string_view text, int count) {
  Colour parts(0);
  for (int index = 0; index < count; ++index) {
    text = trim(text);
    const size_t end = std::min(text.find_first_of(" \t\r\n,"), text.size());
    const auto number = parseFloat(text.substr(0, end));
    if (!number) return std::nullopt;
    parts[index] = static_cast<float>(*number);
    text.remove_prefix(end);
    if (text.starts_with(',')) text.remove_prefix(1);
  }
  return trim(text).empty() ? std::optional(parts) : std::nullopt;
}

}  // namespace

std::optional<bool> parseBool(std::string_view text) {
  const std::string word = lowercase(trim(text));
  if (word == "1" || word == "true" || word == "on" || word == "yes") return true;
  if (word == "0" || word == "false" || word == "off" || word == "no") return false;
  return std::nullopt;
}

std::optional<Value> tryParse(Kind kind, std::string_view text) {
  switch (kind) {
    case Kind::integer:
      if (const auto whole = parseInteger(text)) return toInt(static_cast<double>(*whole));
      break;
    case Kind::number:
      if (const auto number = parseFloat(text)) return *number;
      break;
    case Kind::boolean:
      if (const auto flag = parseBool(text)) return *flag;
      break;
    case Kind::text:
    case Kind::asset:
      return std::string(text);
    case Kind::vector:
      if (const auto v = parseFloats(text, 3)) return Vec3(*v);
      break;
    case Kind::quaternion:
      if (const auto q = parseFloats(text, 4)) return Quat((*q)[0], (*q)[1], (*q)[2], (*q)[3]);
      break;
    case Kind::colour:
      if (const auto colour = parseFloats(text, 4)) return *colour;
      break;
  }
  return std::nullopt;
}

std::optional<Value> parseLeniently(Kind kind, std::string_view text) {
  if (auto value = tryParse(kind, text)) return value;
  if (kind == Kind::number) {
    const std::string word(trim(text));
    char* end = nullptr;
    const double number = std::strtod(word.c_str(), &end);
    return !word.empty() && *end == 0 && std::abs(number) <= FLT_MAX ? std::optional<Value>(number)
                                                                     : std::nullopt;
  }
  if (kind != Kind::vector && kind != Kind::quaternion && kind != Kind::colour) return std::nullopt;
  std::istringstream stream{std::string(text)};
  std::string numbers;
  for (int left = kind == Kind::vector ? 3 : 4; left > 0; --left) {
    while (stream.peek() == ',') stream.get();
    float part = 0;
    if (!(stream >> part)) return std::nullopt;
    numbers += fmt::format("{} ", part);
  }
  return tryParse(kind, numbers);
}

const char* fateOf(Kind kind, std::string_view text) {
  return parseLeniently(kind, text) ? "which is not well formed; as in Orkige, its first numbers count"
                                    : "which cannot be read; as in Orkige, it becomes its type's zero";
}

Value parseValue(Kind kind, std::string_view text) {
  if (auto value = parseLeniently(kind, text)) return std::move(*value);
  if (kind == Kind::vector) return Vec3(0);
  if (kind == Kind::quaternion) return Quat(1, 0, 0, 0);
  if (kind == Kind::colour) return Colour(0, 0, 0, 1);
  return tryParse(kind, "0").value_or(0);
}

std::string numberText(double number) { return fmt::format("{}", number); }

int toInt(double number) {
  return std::isnan(number) ? 0 : static_cast<int>(std::clamp<double>(number, INT_MIN, INT_MAX));
}

}  // namespace testd::engine

#include "orchestrator/engines/guest/guest_message.h"

#include <fmt/core.h>

#include "proto/base/text.h"

namespace testd::guest {
namespace {

std::string unescaped(std::string_view text) {
  std::string bytes;
  for (size_t at = text.find('%'); at != std::string_view::npos; at = text.find('%')) {
    bytes += text.substr(0, at);
    bytes += static_cast<char>(parseHex(text.substr(at + 1, 2)).value_or('?'));
    text.remove_prefix(std::min(at + 3, text.size()));
  }
  return bytes.append(text);
}

Json unescapedValue(const Json& value) {
  if (value.is_string()) return unescaped(value.get_ref<const std::string&>());
  if (!value.is_structured()) return value;
  Json copy = value.is_array() ? Json::array() : Json::object();
  for (const auto& [key, each] : value.items()) {
    (value.is_array() ? copy.emplace_back() : copy[unescaped(key)]) = unescapedValue(each);
  }
  return copy;
}

}  // namespace

const Json& Message::part(const char* key) const {
  static const Json empty = Json::object();
  return fields.contains(key) ? fields.at(key) : empty;
}

std::vector<std::string> Message::texts(const char* key) const {
  return {part(key).begin(), part(key).end()};
}

std::optional<Message> parseMessage(std::string_view line) {
  const size_t space = std::min(line.find(' '), line.size());
  Json fields = Json::parse(line.substr(space), nullptr, /*allow_exceptions=*/false);
  if (!fields.is_object()) return std::nullopt;
  if (line.find('%') != std::string_view::npos) fields = unescapedValue(fields);
  return Message{std::string(line.substr(0, space)), std::move(fields)};
}

std::string luaLiteral(const Json& value) {
  if (value.is_null()) return "nil";
  std::string text;
  if (value.is_string()) {
    for (const char each : value.get_ref<const std::string&>()) {
      const bool isPlain = each >= ' ' && each <= '~' && each != '"' && each != '\\';
      text += isPlain ? std::string(1, each) : fmt::format("\\{:03}", static_cast<unsigned char>(each));
    }
    return '"' + text + '"';
  }
  if (!value.is_structured()) return value.dump();
  for (const auto& [key, each] : value.items())
    text += (value.is_array() ? "" : "[" + luaLiteral(key) + "]=") + luaLiteral(each) + ",";
  return "{" + text + "}";
}

}  // namespace testd::guest

#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The channel between a bridge and its guest.
///
/// The guest prints each message as one line: the mark below, the message's kind, a space, and a JSON object.
/// In its strings, each byte that JSON would escape or that is not ASCII is written as %XX, so any Lua string
/// survives. A message with a `serial` is a question, and the guest waits for the answer, which is a Lua
/// table.
namespace testd::guest {

using Json = nlohmann::json;

inline constexpr std::string_view messageMark = "\x1etestd ";

struct Message {
  std::string kind;
  Json fields = Json::object();

  /// These give "", zero, false or an empty list for a missing field.
  [[nodiscard]] std::string text(const char* key) const { return fields.value(key, ""); }
  [[nodiscard]] uint32_t number(const char* key) const { return fields.value(key, 0U); }
  [[nodiscard]] bool flag(const char* key) const { return fields.value(key, false); }
  /// Lua cannot tell an empty list from an empty object, so iterate over the result.
  [[nodiscard]] const Json& part(const char* key) const;
  [[nodiscard]] std::vector<std::string> texts(const char* key) const;
};

/// Reads what follows the mark. Returns nothing if it is damaged.
std::optional<Message> parseMessage(std::string_view line);

/// Spells a value as a Lua expression on one line. Strings may hold any bytes.
std::string luaLiteral(const Json& value);

}  // namespace testd::guest

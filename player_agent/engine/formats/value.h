#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "player_agent/engine/math.h"

namespace testd::engine {

/// A property's type, which decides how its text is parsed. An enum is an integer; an object id is text.
enum class Kind { integer, number, boolean, text, asset, vector, quaternion, colour };

/// A property's value. An asset is its name or path.
using Value = std::variant<int, double, bool, std::string, Vec3, Quat, Colour>;

/// Returns nullopt if `text` does not parse as that kind.
std::optional<Value> tryParse(Kind kind, std::string_view text);

/// Like `tryParse`, but it also takes what Orkige overlooks, such as text after a vector's last number.
std::optional<Value> parseLeniently(Kind kind, std::string_view text);

/// For a warning: says what Orkige makes of text that `tryParse` refuses.
const char* fateOf(Kind kind, std::string_view text);

/// Parses a property as Orkige does: text that does not parse gives the kind's zero.
Value parseValue(Kind kind, std::string_view text);

/// Accepts 1, true, on, yes and their opposites, ignoring case.
std::optional<bool> parseBool(std::string_view text);

/// The shortest text that reads back as `number`, with no ".0". Kept for 0.1.0's headers.
std::string numberText(double number);

/// Truncates `number`. NaN becomes 0, and a value out of range becomes the nearest int.
int toInt(double number);

}  // namespace testd::engine

#pragma once

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <limits>
#include <utility>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/jsonl.h"

/// The one JSON codec of records and traces. A struct lists its keys in `describe`, by calling these on a
/// Writer or a Reader:
///
/// - `key` is always written, `keyIf` under a condition, and `optionalKey` unless it is zero or empty.
/// - A Reader leaves the member alone if the key is missing, and throws WrongField if it has the wrong type.
/// - `requiredKey` may not be missing, `constant` is only written, and `hexIf` is a 64-bit number as text.
/// - `ifMissing` gives a Reader the value that a missing key stands for.
/// - `base64` is bytes that are not text.
/// - `optionalKeys` adds all the keys of an optional struct. A Reader reads them if `marker` is present.
namespace testd::json {

using Json = nlohmann::json;

class WrongField : public InputError {
 public:
  WrongField(const std::string& key, const Json& value, const std::string& wanted)
      : InputError("\"" + key + "\" has " + describe(value) + " where " + wanted + " belongs") {}

 private:
  static std::string describe(const Json& value) {
    constexpr size_t shownBytes = 60;
    if (value.is_null()) return "no value";
    if (value.is_structured()) return value.is_array() ? "a list" : "an object";
    const std::string written = value.dump();
    return written.size() > shownBytes ? written.substr(0, shownBytes) + "..." : written;
  }
};

/// Returns a JSON null if the key is missing.
inline const Json& field(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found != object.end() ? *found : missing;
}

inline std::string text(const Json& object, const char* key) {
  const Json& value = field(object, key);
  if (value.is_null()) return "";
  if (!value.is_string()) throw WrongField(key, value, "text");
  return value.get<std::string>();
}

inline double decimal(const Json& object, const char* key, double fallback = 0) {
  const Json& value = field(object, key);
  if (value.is_null()) return fallback;
  if (!value.is_number()) throw WrongField(key, value, "a number");
  return value.get<double>();
}

/// Reads a required integer. JSON has one type of number, so 1.0 and 1e0 are both 1.
template <class Whole>
Whole wholeValue(const char* key, const Json& value) {
  using Limits = std::numeric_limits<Whole>;
  if (value.is_number_float()) {
    const double number = value.get<double>();
    if (number == std::floor(number) && number >= static_cast<double>(Limits::min()) &&
        number < std::ldexp(1.0, Limits::digits))
      return static_cast<Whole>(number);
  } else if (value.is_number_unsigned() ? std::in_range<Whole>(value.get<uint64_t>())
                                        : value.is_number() && std::in_range<Whole>(value.get<int64_t>())) {
    return value.get<Whole>();
  }
  throw WrongField(
      key, value,
      "a whole number from " + std::to_string(Limits::min()) + " to " + std::to_string(Limits::max()));
}

/// Reads a number that is written as a hexadecimal string. Returns zero if it is missing.
inline uint64_t hexNumber(const Json& object, const char* key) {
  const std::string digits = text(object, key);
  const auto number = parseHex(digits.empty() ? "0" : digits);
  if (!number) throw WrongField(key, field(object, key), "a hexadecimal number of 64 bits");
  return *number;
}

template <class Value>
concept Optional = requires(Value value) {
  value.has_value();
};
template <class Value>
concept Map = requires {
  typename Value::mapped_type;
};
template <class Value>
concept List = requires(Value value) {
  value.emplace_back();
};
template <class Value>
concept Floats = requires {
  std::tuple_size<Value>::value;
};

class Writer {
 public:
  explicit Writer(JsonLine& object) : object_(object) {}

  /// `describe` is not const, because a Reader calls it too.
  template <class Struct>
  void add(const Struct& value) {
    const_cast<Struct&>(value).describe(*this);
  }

  Writer& key(std::string_view name, const auto& value) {
    append(object_.plainMember(name), value);
    return *this;
  }
  Writer& keyIf(bool wanted, std::string_view name, const auto& value) {
    return wanted ? key(name, value) : *this;
  }
  template <class Value>
  Writer& optionalKey(std::string_view name, const Value& value) {
    return keyIf(value != Value{}, name, value);
  }
  Writer& requiredKey(const char* name, int value) { return key(name, value); }
  Writer& ifMissing(const char* /*name*/, const auto& /*member*/, const auto& /*value*/) { return *this; }
  Writer& constant(const char* name, const auto& value) { return key(name, value); }
  Writer& hexIf(bool wanted, const char* name, uint64_t value) {
    return wanted ? key(name, fmt::format("{:016x}", value)) : *this;
  }
  Writer& base64(const char* name, const std::string& bytes) { return key(name, toBase64(bytes)); }
  Writer& optionalKeys(const char* /*marker*/, const auto& part) {
    if (part) add(*part);
    return *this;
  }

 private:
  template <class Value>
  static void append(std::string& out, const Value& value) {
    if constexpr (std::is_same_v<Value, std::string>) {
      appendString(out, value);
    } else if constexpr (std::is_enum_v<Value>) {
      appendString(out, nameOf(value));
    } else if constexpr (std::is_same_v<Value, double>) {
      appendDecimal(out, value);
    } else if constexpr (std::is_same_v<Value, float>) {
      out += std::isfinite(value) ? fmt::format("{}", value) : "null";
    } else if constexpr (std::is_same_v<Value, bool>) {
      out += value ? "true" : "false";
    } else if constexpr (std::is_integral_v<Value>) {
      out += std::to_string(value);
    } else if constexpr (std::is_same_v<Value, CoverageRecord::Line>) {
      out += fmt::format("[{},{}]", value.number, value.hits);
    } else if constexpr (Optional<Value>) {
      if (value) return append(out, *value);
      out += "null";
    } else if constexpr (List<Value> || Floats<Value>) {
      appendArray(out, value, [&](const auto& item) { append(out, item); });
    } else {
      JsonLine object(out, "");
      if constexpr (std::is_same_v<Value, ValueLists>) {
        for (const auto& [name, items] : value) append(object.member(name), join(items, ","));
      } else if constexpr (Map<Value>) {
        for (const auto& [name, item] : value) append(object.member(name), item);
      } else {
        Writer(object).add(value);
      }
    }
  }

  JsonLine& object_;
};

class Reader {
 public:
  explicit Reader(const Json& object) : object_(object) {}

  template <class Struct>
  Struct take(Struct value = {}) {
    value.describe(*this);
    return value;
  }

  Reader& key(const char* name, auto& value) {
    if (const Json& found = field(object_, name); !found.is_null()) read(name, found, value);
    return *this;
  }
  Reader& keyIf(bool /*wanted*/, const char* name, auto& value) { return key(name, value); }
  Reader& optionalKey(const char* name, auto& value) { return key(name, value); }
  Reader& requiredKey(const char* name, int& value) {
    read(name, field(object_, name), value);
    return *this;
  }
  Reader& ifMissing(const char* name, auto& member, const auto& value) {
    if (field(object_, name).is_null()) member = value;
    return *this;
  }
  Reader& constant(const char* /*name*/, const auto& /*value*/) { return *this; }
  Reader& hexIf(bool /*wanted*/, const char* name, uint64_t& value) {
    value = hexNumber(object_, name);
    return *this;
  }
  Reader& base64(const char* name, std::string& bytes) {
    auto decoded = fromBase64(text(object_, name));
    if (!decoded) throw WrongField(name, field(object_, name), "base64");
    bytes = std::move(*decoded);
    return *this;
  }
  Reader& optionalKeys(const char* marker, auto& part) {
    if (object_.contains(marker)) part.emplace().describe(*this);
    return *this;
  }

 private:
  template <class Value>
  static void read(const char* name, const Json& json, Value& value) {
    const auto require = [&](bool fits, const std::string& wanted) {
      if (!fits) throw WrongField(name, json, wanted);
    };
    if constexpr (std::is_same_v<Value, std::string>) {
      require(json.is_string(), "text");
      value = json.get<std::string>();
    } else if constexpr (std::is_enum_v<Value>) {
      // A name that this release does not know leaves the member as it is.
      require(json.is_string(), "text");
      for (const auto& [each, word] : namesOf(value)) value = json == word ? each : value;
    } else if constexpr (std::is_same_v<Value, double>) {
      require(json.is_number(), "a number");
      value = json.get<double>();
    } else if constexpr (std::is_same_v<Value, bool>) {
      require(json.is_boolean(), "true or false");
      value = json.get<bool>();
    } else if constexpr (std::is_integral_v<Value>) {
      value = wholeValue<Value>(name, json);
    } else if constexpr (std::is_same_v<Value, CoverageRecord::Line>) {
      require(json.is_array() && json.size() >= 2, "a line and its count");
      value = {wholeValue<uint32_t>(name, json[0]), wholeValue<uint64_t>(name, json[1])};
    } else if constexpr (Optional<Value>) {
      if (!json.is_null()) read(name, json, value.emplace());
    } else if constexpr (std::is_same_v<Value, float>) {
      require(json.is_number(), "a number");
      value = json.get<float>();
    } else if constexpr (Floats<Value>) {
      // A null item stands for a number that is not finite.
      const auto isNumber = [](const Json& item) { return item.is_number() || item.is_null(); };
      require(
          json.is_array() && json.size() == value.size() && std::all_of(json.begin(), json.end(), isNumber),
          "a list of " + counted(value.size(), "number"));
      for (size_t i = 0; i < value.size(); ++i)
        value.at(i) = json[i].is_number() ? json[i].get<float>() : NAN;
    } else if constexpr (List<Value>) {
      require(json.is_array(), "a list");
      for (const Json& item : json) read(name, item, value.emplace_back());
    } else if constexpr (std::is_same_v<Value, ValueLists>) {
      StringMap joined;
      read(name, json, joined);
      for (const auto& [label, list] : joined) {
        for (const std::string_view item : split(list, ',')) value[label].emplace_back(item);
      }
    } else if constexpr (Map<Value>) {
      require(json.is_object(), "an object");
      for (auto item = json.begin(); item != json.end(); ++item) read(name, *item, value[item.key()]);
    } else {
      require(json.is_object(), "an object");
      value = Reader(json).take<Value>();
    }
  }

  const Json& object_;
};

}  // namespace testd::json

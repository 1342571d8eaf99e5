#pragma once

#include <nlohmann/json.hpp>

#include <limits>
#include <string>
#include <utility>
#include <vector>

/// Reads the fields of a JSON object that may hold anything. One that is missing or of another type gives the
/// fallback. For the readers' own .cpp files.
namespace testd::json {

using Json = nlohmann::json;

/// Null if it is missing.
inline const Json& field(const Json& object, const char* key) {
  static const Json missing;
  const auto found = object.find(key);
  return found != object.end() ? *found : missing;
}

inline std::string text(const Json& object, const char* key) {
  const Json& value = field(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

inline bool truth(const Json& object, const char* key, bool fallback = false) {
  const Json& value = field(object, key);
  return value.is_boolean() ? value.get<bool>() : fallback;
}

inline double decimal(const Json& object, const char* key, double fallback = 0) {
  const Json& value = field(object, key);
  return value.is_number() ? value.get<double>() : fallback;
}

template <class Whole>
Whole whole(const Json& value, Whole fallback = 0) {
  if (!value.is_number_integer()) return fallback;
  // One that is out of range must not wrap around to a zero, which may mean a pass.
  const bool fits = value.is_number_unsigned() ? std::in_range<Whole>(value.get<uint64_t>())
                                               : std::in_range<Whole>(value.get<int64_t>());
  return fits ? value.get<Whole>() : std::numeric_limits<Whole>::max();
}

template <class Whole>
Whole whole(const Json& object, const char* key, Whole fallback = 0) {
  return whole<Whole>(field(object, key), fallback);
}

inline std::vector<std::string> texts(const Json& object, const char* key) {
  std::vector<std::string> values;
  for (const Json& value : field(object, key)) {
    if (value.is_string()) values.push_back(value.get<std::string>());
  }
  return values;
}

/// Calls `visit` with each key and value of the object under `key`.
template <class Visit>
void forEachMember(const Json& object, const char* key, Visit visit) {
  const Json& members = field(object, key);
  if (!members.is_object()) return;
  for (auto member = members.begin(); member != members.end(); ++member) visit(member.key(), *member);
}

}  // namespace testd::json

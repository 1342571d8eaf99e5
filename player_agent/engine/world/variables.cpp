#include "player_agent/engine/world/variables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "player_agent/engine/formats/value.h"
#include "player_agent/lua/memory_meter.h"
#include "proto/base/text.h"

namespace testd::engine {

std::string textOf(const Saved& value) {
  if (const auto* number = std::get_if<double>(&value)) return fmt::format("{:.17g}", *number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "1" : "0";
  return std::get<std::string>(value);
}

void Cvars::define(std::string_view name, Saved initial) {
  if (name.empty() || values_.contains(name)) return;
  Saved& value = values_[std::string(name)] = std::move(initial);
  // An environment variable spells a dot as an underscore.
  std::string spelling(name);
  std::ranges::replace(spelling, '.', '_');
  if (const std::string* text = findIn(*overrides_, "ORKIGE_CVAR_" + spelling)) set(name, *text);
  if (const std::string* text = findIn(*overrides_, name)) set(name, *text);
  defaults_.emplace(name, value);
  if (const std::string* text = findIn(presets_, name)) set(name, *text);
}

Cvars& Cvars::including(std::string_view name) {
  using namespace std::string_literals;
  static const NameMap<Saved> own = [] {
    const Unmetered unmetered;
    return NameMap<Saved>{
        {"log.default", "warn"s},   {"r.bloomQuality", "medium"s}, {"r.grade", false},
        {"r.gradeContrast", 0.0},   {"r.gradeSaturation", 1.0},    {"r.iblQuality", "medium"s},
        {"r.maxDecals", 256.0},     {"r.planarReflection", true},  {"r.shadowQuality", "medium"s},
        {"r.spriteBatching", true}, {"r.staticScene", true}};
  }();
  if (const Saved* initial = findIn(own, name)) define(name, *initial);
  return *this;
}

bool Cvars::set(std::string_view name, std::string_view text) {
  Saved* value = findIn(values_, name);
  if (value == nullptr) return false;
  if (std::holds_alternative<std::string>(*value)) {
    *value = std::string(text);
    return true;
  }
  if (std::holds_alternative<bool>(*value)) {
    const auto flag = parseBool(text);
    if (flag) *value = *flag;
    return flag.has_value();
  }
  if (name == "r.maxDecals" && !tryParse(Kind::integer, text)) return false;
  const auto number = parseLeniently(Kind::number, text);
  if (number) *value = double{static_cast<float>(std::get<double>(*number))};
  return number.has_value();
}

void Cvars::preset(const std::string& name, const std::string& text) {
  presets_[name] = text;
  set(name, text);
}

std::vector<std::string> Cvars::restore(const Cvars& earlier) {
  std::vector<std::string> changed;
  presets_ = earlier.presets_;
  for (auto& [name, value] : values_) {
    const Saved now = value;
    const Saved* before = earlier.find(name);
    value = before != nullptr ? *before : defaults_.at(name);
    if (const std::string* text = findIn(presets_, name); text != nullptr && before == nullptr)
      set(name, *text);
    if (value != now) changed.push_back(name);
  }
  return changed;
}

}  // namespace testd::engine

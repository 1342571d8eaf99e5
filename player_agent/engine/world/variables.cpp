#include "player_agent/engine/world/variables.h"

#include "player_agent/engine/formats/value.h"
#include "proto/base/text.h"

namespace testd::engine {

std::string textOf(const Saved& value) {
  if (const auto* number = std::get_if<double>(&value)) return numberText(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "1" : "0";
  return std::get<std::string>(value);
}

void Cvars::define(std::string_view name, Saved initial) {
  if (name.empty() || values_.contains(name)) return;
  Saved& value = values_[std::string(name)] = std::move(initial);
  if (const std::string* text = findIn(*overrides_, name)) set(name, *text);
  defaults_.emplace(name, value);
  if (const std::string* text = findIn(presets_, name)) set(name, *text);
}

bool Cvars::set(std::string_view name, std::string_view text) {
  Saved* value = findIn(values_, name);
  if (value == nullptr) return false;
  if (std::holds_alternative<std::string>(*value)) {
    *value = std::string(text);
    return true;
  }
  const auto number = parseNumber(text);
  if (number) *value = *number;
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

#include "proto/results/labels.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/results/settings.h"

namespace testd {
namespace {

std::string suffixFor(std::string_view key, std::string_view value) {
  return fmt::format(" [{}={}]", key, value);
}

/// Replaces each variant with one for each of `values`, which it keeps in `field`.
void multiply(std::vector<Variant>& variants, const std::string& key, const std::vector<std::string>& values,
              StringMap Variant::*field) {
  for (const Variant& outer : std::exchange(variants, {})) {
    for (const std::string& value : values) {
      Variant& inner = variants.emplace_back(outer);
      inner.suffix += suffixFor(key, value);
      (inner.*field)[key] = value;
    }
  }
}

/// Replaces the variants with this many rounds of them. `mark` gets each copy and its round, from 0.
void repeat(std::vector<Variant>& variants, uint32_t rounds, const auto& mark) {
  const std::vector<Variant> once = std::exchange(variants, {});
  for (uint32_t round = 0; round < rounds; ++round) {
    for (const Variant& each : once) mark(variants.emplace_back(each), round);
  }
}

/// Removes the suffixes of `lists` from the end of `name`, and returns their values.
StringMap takeSuffixes(std::string& name, const ValueLists& lists) {
  StringMap found;
  for (auto each = lists.rbegin(); each != lists.rend(); ++each) {
    for (const std::string& value : each->second) {
      const std::string suffix = suffixFor(each->first, value);
      if (!name.ends_with(suffix)) continue;
      name.erase(name.size() - suffix.size());
      found[each->first] = value;
      break;
    }
  }
  return found;
}

}  // namespace

bool satisfies(const StringMap& labels, const StringMap& needs) {
  return std::includes(labels.begin(), labels.end(), needs.begin(), needs.end());
}

std::string labelText(const StringMap& labels) {
  std::vector<std::string> pairs;
  for (const auto& [key, value] : labels) pairs.push_back(fmt::format("{}={}", key, value));
  return join(pairs, ", ");
}

std::string Variant::nameOf(std::string name) const {
  if (suffix.empty()) return name;
  return name.empty() ? suffix.substr(1) : name + suffix;
}

std::vector<Variant> variantsOf(const RunSettings& settings) {
  double count = static_cast<double>(settings.repeat) * std::max(settings.seeds, 1U);
  for (const ValueLists* lists : {&settings.each, &settings.matrix}) {
    for (const auto& [key, values] : *lists) count *= static_cast<double>(values.size());
  }
  if (count < 1 || count > limits::passesPerRun) {
    throw InputError(
        fmt::format("--each, --matrix, --repeat and --seeds ask for {} passes over the suite", count),
        fmt::format("a run takes 1 to {}", limits::passesPerRun));
  }

  std::vector<Variant> variants{{"", settings.needs}};
  for (const auto& [key, values] : settings.each) {
    if (settings.needs.contains(key)) {
      throw InputError(fmt::format("--require and --each both name the label \"{}\"", key), "leave one out");
    }
    multiply(variants, key, values, &Variant::values);
  }
  for (Variant& each : variants) each.needs.insert(each.values.begin(), each.values.end());
  for (const auto& [name, values] : settings.matrix) multiply(variants, name, values, &Variant::screen);
  if (settings.repeat > 1) {
    repeat(variants, settings.repeat, [](Variant& variant, uint32_t round) {
      variant.suffix += suffixFor("repeat", std::to_string(round + 1));
    });
  }
  if (settings.seeds > 0) {
    repeat(variants, settings.seeds, [&](Variant& variant, uint32_t round) {
      variant.seed = settings.seed + round;
      variant.suffix += suffixFor("seed", std::to_string(settings.seed + round));
    });
  }
  return variants;
}

VariantName splitVariant(std::string_view name, const RunSettings& settings) {
  // The leading space lets a name that consists only of suffixes be parsed like any other.
  std::string rest = " " + std::string(name);
  VariantName parts;
  constexpr std::string_view seedMark = " [seed=";
  if (const size_t at = rest.rfind(seedMark); settings.seeds > 0 && at != std::string::npos) {
    parts.seed = std::strtoull(&rest[at + seedMark.size()], nullptr, 10);
    rest.erase(at);
  }
  if (const size_t at = rest.rfind(" [repeat="); settings.repeat > 1 && at != std::string::npos) {
    parts.repeat = rest.substr(at);
    rest.erase(at);
  }
  parts.screen = takeSuffixes(rest, settings.matrix);
  parts.values = takeSuffixes(rest, settings.each);
  parts.name = rest.empty() ? "" : rest.substr(1);
  return parts;
}

}  // namespace testd

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "proto/base/string_map.h"

namespace testd {

struct RunSettings;

/// Whether `labels` has all of `needs`.
bool satisfies(const StringMap& labels, const StringMap& needs);

/// Returns text such as "device=deck, gpu=yes".
std::string labelText(const StringMap& labels);

/// One pass over the suite. A run has one for each value of --each and of --matrix, times each --repeat and
/// each of --seeds.
struct Variant {
  /// For example " [device=deck] [repeat=2]". It is empty in a run with one pass.
  std::string suffix;
  /// The labels that a player must have: those of --require, plus `values`.
  StringMap needs;
  /// This pass's value of each label of --each.
  StringMap values;
  /// Its values of --matrix.
  StringMap screen;
  /// Its seed under --seeds.
  std::optional<uint64_t> seed;

  /// Returns a test's name in the records. For a file that did not load, that is the suffix alone.
  [[nodiscard]] std::string nameOf(std::string name) const;
  bool operator==(const Variant&) const = default;
};

/// Throws InputError if the number of passes is over the limit.
std::vector<Variant> variantsOf(const RunSettings& settings);

/// The parts of a name in an artifact, which stores no TestId. Only the artifact's reader should need them.
struct VariantName {
  /// The test's name as its file declared it.
  std::string name;
  /// The values of --each.
  StringMap values;
  /// " [repeat=2]", or empty.
  std::string repeat;
  /// The values of --matrix.
  StringMap screen;
  std::optional<uint64_t> seed;
};

VariantName splitVariant(std::string_view name, const RunSettings& settings);

}  // namespace testd

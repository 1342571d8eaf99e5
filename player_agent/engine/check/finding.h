#pragma once

#include <compare>
#include <string>
#include <string_view>
#include <vector>

namespace testd::engine::check {

/// What a rule has to say about a name or a value, wherever that is.
struct Problem {
  std::string rule;
  std::string message;
  /// What is certainly broken is an error. What is only suspect is a warning.
  bool isError = true;

  auto operator<=>(const Problem&) const = default;
};

struct Finding {
  /// Splits a message that starts with "file:line: ". Any other is put at the first line of `file`.
  static Finding from(std::string_view file, Problem problem);

  std::string file;
  int line = 1;
  Problem problem;

  auto operator<=>(const Finding&) const = default;
};

using Findings = std::vector<Finding>;

/// Returns the first line from `from` on that has `text`, or else `from`.
int lineOf(std::string_view source, std::string_view text, int from = 1);

}  // namespace testd::engine::check

#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "orchestrator/reports/console/style.h"
#include "proto/results/verdict.h"

namespace testd {

/// The list of failures at the end of a run. Those that have the same message at the same line are one cause.
/// Many causes can fail one assertion or one wait, so there the calls and the values must be the same too.
class Recap {
 public:
  /// `heading` is the test's line on the console. Returns whether no earlier failure had this cause.
  bool add(std::string heading, const Verdict& verdict);

  /// Is empty for fewer than two failures.
  [[nodiscard]] std::string show(const Terminal& terminal) const;
  [[nodiscard]] size_t failures() const { return failures_; }

 private:
  struct Group {
    std::string cause;
    size_t tests = 0;
    std::string headings;
  };

  std::vector<Group> groups_;
  /// The place of each group, by the hash of its message.
  std::unordered_map<uint64_t, size_t> places_;
  size_t failures_ = 0;
};

}  // namespace testd

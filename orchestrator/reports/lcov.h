#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "orchestrator/reports/line_counts.h"

namespace testd {

struct Conclusion;

/// Adds up a run's `coverage` records into an LCOV tracefile.
class Lcov {
 public:
  /// `project` is the project's folder or manifest. Empty means the current folder.
  explicit Lcov(const std::string& project);

  void add(const CoverageRecord& coverage) { lines_.add(coverage); }
  void write(const Conclusion& run, const std::function<void(std::string_view)>& sink) const;

  /// For example, "coverage: 81.5% of 200 lines in 5 scripts".
  [[nodiscard]] std::string totals() const;

 private:
  /// The project's folder as seen from the current one, where tools that read the file will look.
  std::string prefix_;
  LineCounts lines_;
};

}  // namespace testd

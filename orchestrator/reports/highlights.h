#pragma once

#include <string>
#include <vector>

#include "orchestrator/reports/checkout.h"
#include "proto/results/record.h"

namespace testd {

/// A result that needs attention, with its text truncated.
struct Highlight {
  std::string key;
  /// For a flaky test, this is the verdict of its first failed attempt.
  Verdict verdict;
  SourcePlace place;
};

/// The first failures, flaky tests, expected failures and quarantined failures of a run: as many as a page
/// has room for.
class Highlights {
 public:
  explicit Highlights(Checkout checkout) : checkout_(std::move(checkout)) {}

  void add(const TestRecord& test);

  [[nodiscard]] const std::vector<Highlight>& failures() const { return failures_; }
  [[nodiscard]] const std::vector<Highlight>& flaky() const { return flaky_; }
  [[nodiscard]] const std::vector<Highlight>& xfailed() const { return xfailed_; }
  [[nodiscard]] const std::vector<Highlight>& quarantined() const { return quarantined_; }

 private:
  [[nodiscard]] Highlight highlight(const TestRecord& test) const;

  Checkout checkout_;
  std::vector<Highlight> failures_;
  std::vector<Highlight> flaky_;
  std::vector<Highlight> xfailed_;
  std::vector<Highlight> quarantined_;
  /// The first attempt of each test that is being retried.
  NameMap<Highlight> tried_;
};

}  // namespace testd

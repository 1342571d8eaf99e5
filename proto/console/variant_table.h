#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "proto/console/style.h"
#include "proto/results/record.h"

namespace testd {

/// A run under --each as a table: a row for each test, and a column for each value.
class VariantTable {
 public:
  explicit VariantTable(RunSettings settings);

  void add(const TestRecord& test);

  /// Unless `whole`, a long table keeps only the tests that did not pass everywhere.
  [[nodiscard]] std::string show(const Terminal& terminal, bool whole) const;

 private:
  using Row = std::vector<std::optional<Status>>;

  RunSettings settings_;
  std::vector<StringMap> columns_;
  std::map<std::string, Row> rows_;
};

}  // namespace testd

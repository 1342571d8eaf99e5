#pragma once

#include <map>

#include "proto/results/record.h"

namespace testd {

/// Adds up a run's `coverage` records.
class LineCounts {
 public:
  void add(const CoverageRecord& coverage);

  /// The number of lines that have run, and of those that can.
  [[nodiscard]] size_t reached() const { return reached_; }
  [[nodiscard]] size_t total() const { return total_; }
  /// Returns one record for each script.
  [[nodiscard]] std::vector<CoverageRecord> records() const;

 private:
  NameMap<std::map<uint32_t, uint64_t>> scripts_;
  size_t reached_ = 0;
  size_t total_ = 0;
};

}  // namespace testd

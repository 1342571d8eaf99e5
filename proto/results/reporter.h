#pragma once

#include <string>
#include <vector>

#include "proto/results/declaration.h"
#include "proto/results/record.h"

namespace testd {

/// Shows a run to someone. It sees the records that the artifact gets, in the same order, from one
/// thread at a time.
class Reporter {
 public:
  virtual ~Reporter() = default;

  /// Every test of a file, selected or not.
  virtual void declared(const std::string& /*file*/, const std::vector<Declaration>& /*tests*/) {}
  virtual void record(const Record& record) = 0;
  /// Nothing more is waiting for now.
  virtual void flush() {}
};

}  // namespace testd

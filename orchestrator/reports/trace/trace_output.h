#pragma once

#include <memory>
#include <string>

#include "proto/results/record.h"
#include "proto/results/trace.h"

/// The output of `orkige-testd trace`. None of it is safe to print yet.
namespace testd {

struct TracedTest {
  TestRecord test;
  /// It has at least one frame.
  std::shared_ptr<const Trace> trace;
};

/// A short account of the whole test.
std::string accountText(const TracedTest& traced);
/// The same facts, none of them left out.
std::string accountJson(const TracedTest& traced);

/// All of one frame. `state` is `whole`.
std::string frameText(const TracedTest& traced, const TraceFrame& state);
std::string frameJson(const TraceFrame& state);

}  // namespace testd

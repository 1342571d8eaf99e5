#pragma once

#include <deque>

#include "proto/results/trace.h"

namespace testd {

/// Makes a trace in bounded memory: of a long test it keeps the beginning, where two runs mostly part, and
/// the end, which led to the failure.
class Tracer {
 public:
  /// Takes frames in order from 0, each with all of its objects and values. The hashes end at the first that
  /// is left out.
  void add(TraceFrame frame);

  /// Call it last.
  Trace finish();

 private:
  void keep(TraceFrame changes);

  Trace trace_;
  size_t headBytes_ = 0;
  /// The last frame, whole.
  TraceFrame latest_;
  /// The frames after those in `trace_` that there is room for, and the whole frame before them.
  std::deque<TraceFrame> tail_;
  TraceFrame beforeTail_;
  size_t tailBytes_ = 0;
};

}  // namespace testd

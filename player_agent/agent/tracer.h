#pragma once

#include <deque>
#include <unordered_map>

#include "proto/base/limits.h"
#include "proto/results/trace.h"

namespace testd {

/// Builds a trace in bounded memory. For a long test it keeps the beginning, where two runs usually diverge,
/// and the end, which led to the failure.
class Tracer {
 public:
  /// Adds a frame with all of its objects and values. Frames come in order from 0. If a frame is skipped, no
  /// hashes are recorded from then on.
  void add(TraceFrame frame);
  /// The same, for a frame that lists only what has changed since the one that was added last.
  void addChanges(TraceFrame frame);
  /// Takes the changes of a frame that is left out.
  void skip(TraceFrame changes);

  /// Call this last.
  Trace finish();

 private:
  /// The room for one map of a frame. An entry that gets a place keeps it until it is removed.
  class Room {
   public:
    explicit Room(size_t bytes) : limit_(bytes) {}
    /// Drops the changes that have no place. Returns whether any entry was turned away.
    template <class Value>
    bool fit(NameMap<std::optional<Value>>& changes, bool isWhole);

   private:
    size_t limit_;
    size_t used_ = 0;
    std::unordered_map<std::string, size_t> weights_;
  };

  void keep(TraceFrame changes);

  // With two full frames and the hashes, a trace stays under about 8 MiB.
  Room objects_{limits::mib};
  Room values_{limits::mib / 2};
  Room fields_{limits::mib / 4};
  Room widgets_{limits::mib / 4};

  Trace trace_;
  size_t headBytes_ = 0;
  /// The full state of the last frame.
  TraceFrame latest_;
  /// The latest frames that fit after those in `trace_`, and the full state of the frame before them.
  std::deque<TraceFrame> tail_;
  TraceFrame beforeTail_;
  size_t tailBytes_ = 0;
};

}  // namespace testd

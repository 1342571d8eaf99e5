#pragma once

#include <vector>

#include "player_agent/lua/line_counter.h"
#include "proto/results/record.h"

namespace testd {

class ChunkCache;
class Content;

/// Which lines of a game's scripts have run on this player.
class Coverage {
 public:
  /// Both outlive this.
  Coverage(const Content& content, ChunkCache& chunks) : content_(content), chunks_(chunks) {}

  LineCounter& counter() { return counter_; }

  /// Every line that can run, of every script, with no hits.
  std::vector<CoverageRecord> survey();
  /// The same for those that have run since the last call, with their hits.
  std::vector<CoverageRecord> take();

 private:
  const std::vector<uint32_t>& linesOf(const std::string& path);

  const Content& content_;
  ChunkCache& chunks_;
  LineCounter counter_;
  NameMap<std::vector<uint32_t>> lines_;
};

}  // namespace testd

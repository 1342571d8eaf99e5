#pragma once

#include <memory>

#include "player_agent/agent/coverage.h"
#include "player_agent/agent/host.h"
#include "player_agent/agent/outline.h"
#include "player_agent/agent/selector.h"
#include "player_agent/link/link.h"
#include "player_agent/lua/chunk_cache.h"

namespace testd {

/// What this player keeps for one run while the run is open.
struct OpenedRun {
  /// Passes on any exception from Host::open.
  OpenedRun(Host& engine, const Work& work);

  Host& host;
  std::shared_ptr<const OpenRun> open;
  const RunSettings& settings = open->settings;
  const Selector selector{settings.selection};
  Project project;
  ChunkCache chunks;
  Coverage coverage{*project.content, chunks};
  std::unique_ptr<Game> game;
  /// An outline for each file from which this player has run a play-mode test.
  NameMap<Outline> outlines;
  /// A cache for Session::sourceOf: the lines of each file that it has read.
  NameMap<std::vector<std::string>> sources;
  /// What the vocabulary has noted for `explore` during the current lease.
  std::vector<Note> notes;
};

}  // namespace testd

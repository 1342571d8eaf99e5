#pragma once

#include <memory>

#include "player_agent/agent/host.h"
#include "proto/results/trace.h"

namespace testd::engine {

class World;

/// Shows the agent a world: its objects and their components, its input, its `shared` table, its saves, its
/// game state and level, and its widgets.
class WorldInspector final : public Inspector {
 public:
  explicit WorldInspector(World& world);
  WorldInspector(const WorldInspector&) = delete;
  WorldInspector& operator=(const WorldInspector&) = delete;
  ~WorldInspector() override;

  /// Shows this world from now on.
  void follow(World& world);

  Glance glance() override;
  const std::vector<std::string>& input() override;
  void describe(TraceFrame& frame) override;
  bool describeChanges(TraceFrame& frame) override;

 private:
  /// What the last frame showed.
  struct Shown;

  void describeObjects(TraceFrame& frame);

  std::shared_ptr<World> world_;
  std::unique_ptr<Shown> shown_;
  TraceFrame journal_;
};

}  // namespace testd::engine

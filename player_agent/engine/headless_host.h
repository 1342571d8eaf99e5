#pragma once

#include "player_agent/agent/host.h"

namespace testd::engine {

class World;

/// The headless engine, as the agent sees it.
class HeadlessHost final : public Host {
 public:
  [[nodiscard]] EngineInfo engine() const override;
  std::unique_ptr<Game> open(const Project& project, const RunSettings& settings) override;

  /// One frame of the scene that is playing, if there is one.
  void playFrame();

 private:
  std::weak_ptr<World> playing_;
};

}  // namespace testd::engine

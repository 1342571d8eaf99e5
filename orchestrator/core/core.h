#pragma once

#include <functional>
#include <map>
#include <memory>

#include "orchestrator/core/event_loop.h"
#include "orchestrator/core/recorder.h"
#include "orchestrator/core/supervisor.h"
#include "orchestrator/scheduler/scheduler.h"
#include "orchestrator/transport/player_server.h"

namespace testd {

struct CoreOptions {
  size_t players = 1;
  double heartbeatTimeoutSeconds = 10;
  double connectTimeoutSeconds = 10;
  /// If set, says how a run ends whose players never dialled in, given how the last of them ended.
  std::function<CutShort(const std::string& reason, const PlayerExit& last)> explainUndialled;
};

/// Joins the scheduler to the world: it turns what players and their supervisor say into events, and
/// carries out the actions. Use it on the event loop; as a PlayerListener it hops there by itself.
///
/// Every deadline is counted in ticks of its own timer, never read off a clock. So time for which the
/// orchestrator itself stood still is held against no player.
class Core final : public PlayerListener {
 public:
  Core(EventLoop& loop, Launcher& launcher, const CoreOptions& options);

  /// Starts the players. Call it once something listens for them.
  void start() { supervisor_.replenish(); }

  /// `log` has begun, and belongs to another thread until `finished` is called with the exit code.
  void submit(Submit run, RunLog& log, std::function<void(int)> finished);
  void cancel(RunId run, CutShort why) { handle(Cancel{run, std::move(why)}); }

  /// Sends the players away; kills them at once unless `patient`.
  void stop(bool patient);
  [[nodiscard]] bool stopped() const { return supervisor_.empty(); }

  void joined(PlayerId player, Hello hello, std::shared_ptr<PlayerStream> stream) override;
  void heard(PlayerId player, std::vector<LeaseEvent> events, uint64_t bytes) override;
  void left(PlayerId player) override;

 private:
  struct Connection {
    std::string name;
    std::shared_ptr<PlayerStream> stream;
    bool supervised = false;
    size_t silentTicks = 0;
    uint64_t received = 0;
    uint64_t acknowledged = 0;
  };

  void handle(Event event);
  void perform(Actions actions);
  void regulate();
  static void acknowledge(Connection& connection);
  void lose(Lost lost);
  void giveUp(const std::string& reason);
  void tick();

  EventLoop& loop_;
  CoreOptions options_;
  Scheduler scheduler_;
  Supervisor supervisor_;
  std::map<PlayerId, Connection> connections_;
  std::map<RunId, std::unique_ptr<Recorder>> recorders_;
  size_t ticks_ = 0;
  bool gathering_ = true;
  bool held_ = false;
  bool stopping_ = false;
  EventLoop::Watch ticker_;
};

}  // namespace testd

#include "orchestrator/core/core.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>

#include "proto/base/error.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"

namespace testd {
namespace {

constexpr auto tickPeriod = std::chrono::milliseconds(50);
constexpr double settleSeconds = 2;
/// The first work waits this long at most for all the players, so that the quickest does not take it all.
constexpr double gatherSeconds = 0.5;
constexpr int heartbeatsPerTimeout = 5;
constexpr uint64_t acknowledgeEveryBytes = limits::mib;

size_t ticksIn(double seconds) { return static_cast<size_t>(std::ceil(seconds * 1000 / tickPeriod.count())); }

}  // namespace

Core::Core(EventLoop& loop, Launcher& launcher, const CoreOptions& options)
    : loop_(loop),
      options_(options),
      supervisor_(launcher, {options.players, ticksIn(options.connectTimeoutSeconds), ticksIn(settleSeconds)},
                  {.lost = [this](Lost lost) { lose(std::move(lost)); },
                   .gaveUp = [this](const std::string& reason) { giveUp(reason); }}),
      ticker_(loop.every(tickPeriod, [this] { tick(); })) {}

void Core::submit(Submit run, RunLog& log, std::function<void(int)> finished) {
  const RunId id = run.open.run;
  spdlog::info("run {}: {} in {}", id, counted(run.files.size(), "file"), run.open.project);
  const auto onLoop = [this](auto task) {
    return [this, task](auto... values) { loop_.post([=] { task(values...); }); };
  };
  recorders_[id] = std::make_unique<Recorder>(
      log, Recorder::Handlers{.drained = onLoop([this] { regulate(); }),
                              .failed = onLoop([this, id](const CutShort& why) { cancel(id, why); }),
                              .finished = onLoop([this, id, finished = std::move(finished)](int exitCode) {
                                spdlog::info("run {}: ended with exit code {}", id, exitCode);
                                recorders_.erase(id);
                                finished(exitCode);
                              })});
  handle(std::move(run));
}

void Core::stop(bool patient) {
  stopping_ = true;
  supervisor_.stop(patient);
  for (auto& [id, connection] : connections_) connection.stream->close();
}

void Core::joined(PlayerId player, Hello hello, std::shared_ptr<PlayerStream> stream) {
  loop_.post([this, player, hello = std::move(hello), stream = std::move(stream)] {
    spdlog::info("player {}: joined ({})", printable(hello.name), printable(hello.kind()));
    if (stopping_) {
      stream->close();
      return;
    }
    connections_[player] = {hello.name, stream, supervisor_.joined(hello.name, player)};
    const auto period = static_cast<int64_t>(options_.heartbeatTimeoutSeconds * 1000 / heartbeatsPerTimeout);
    stream->setHeartbeat(std::chrono::milliseconds(std::max<int64_t>(period, 1)));
    handle(Joined{player, hello});
  });
}

void Core::heard(PlayerId player, std::vector<LeaseEvent> events, uint64_t bytes) {
  loop_.post([this, player, bytes, events = std::move(events)]() mutable {
    const auto found = connections_.find(player);
    if (found == connections_.end()) return;
    Connection& connection = found->second;
    connection.silentTicks = 0;
    connection.received = bytes;
    if (!events.empty()) {
      if (connection.supervised) supervisor_.didWork(connection.name);
      handle(Heard{player, std::move(events)});
    }
    if (!held_) acknowledge(connection);
  });
}

void Core::left(PlayerId player) {
  loop_.post([this, player] {
    const auto found = connections_.find(player);
    if (found == connections_.end()) return;
    if (found->second.supervised) {
      supervisor_.streamEnded(connections_.extract(found).mapped().name);
    } else {
      lose({.player = player, .how = "dropped its link"});
    }
  });
}

void Core::lose(Lost lost) {
  spdlog::info("connection {}: the player {}", lost.player, lost.how);
  if (const auto node = connections_.extract(lost.player)) node.mapped().stream->close();
  handle(std::move(lost));
}

void Core::giveUp(const std::string& reason) {
  const std::optional<PlayerExit>& last = supervisor_.undialled();
  const CutShort why = last && options_.explainUndialled ? options_.explainUndialled(reason, *last)
                                                         : CutShort{exitNoVerdict, reason};
  for (const auto& run : recorders_) cancel(run.first, why);
}

void Core::tick() {
  ++ticks_;
  supervisor_.tick();
  std::vector<PlayerId> silent;
  for (auto& [id, connection] : connections_) {
    if (++connection.silentTicks > ticksIn(options_.heartbeatTimeoutSeconds)) silent.push_back(id);
  }
  for (const PlayerId id : silent) {
    const std::string how = fmt::format("sent no heartbeat for {} s", options_.heartbeatTimeoutSeconds);
    if (connections_.at(id).supervised) {
      supervisor_.discard(connections_.at(id).name, how);
    } else {
      lose({.player = id, .how = how});
    }
  }
  regulate();
}

void Core::handle(Event event) {
  perform(scheduler_.handle(std::move(event)));
  regulate();
}

void Core::perform(Actions actions) {
  std::map<PlayerId, std::vector<Command>> commands;
  std::map<RunId, Actions> results;
  for (Action& action : actions) {
    std::visit(Overloaded{[&](Send& send) { commands[send.player].push_back(std::move(send.command)); },
                          [&](auto& result) {
                            const RunId run = result.run;
                            results[run].emplace_back(std::move(result));
                          }},
               action);
  }
  for (const auto& [player, batch] : commands) {
    const auto connection = connections_.find(player);
    if (connection != connections_.end()) connection->second.stream->send(batch);
  }
  for (auto& [run, batch] : results) recorders_.at(run)->push(std::move(batch));
}

/// Holds back work and acknowledgements while a recorder is behind. Heartbeats are still heard.
void Core::regulate() {
  if (ticks_ >= ticksIn(gatherSeconds) || (!connections_.empty() && supervisor_.allJoined()))
    gathering_ = false;
  const bool hold = gathering_ || std::any_of(recorders_.begin(), recorders_.end(),
                                              [](const auto& run) { return run.second->backedUp(); });
  if (hold == std::exchange(held_, hold)) return;
  perform(scheduler_.handle(Hold{hold}));
  if (hold) return;
  for (auto& [id, connection] : connections_) acknowledge(connection);
}

void Core::acknowledge(Connection& connection) {
  if (connection.received - connection.acknowledged < acknowledgeEveryBytes) return;
  connection.acknowledged = connection.received;
  connection.stream->acknowledge(connection.acknowledged);
}

}  // namespace testd

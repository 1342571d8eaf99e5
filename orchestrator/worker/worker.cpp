#include "orchestrator/worker/worker.h"

#include <spdlog/spdlog.h>

#include "orchestrator/loop/ticks.h"
#include "orchestrator/transport/service_client.h"
#include "proto/base/text.h"

namespace testd {
namespace {

/// A player that crashes this soon, and never began a test, will do so again.
constexpr double earlySeconds = 5;
constexpr size_t mostEarlyDeaths = 5;

}  // namespace

Worker::Worker(EventLoop& loop, LocalLauncher& launcher, Options options)
    : launcher_(launcher), options_(std::move(options)), ticker_(loop.every(tickPeriod, [this] { tick(); })) {
  replenish();
}

void Worker::replenish() {
  while (!ending_ && restTicks_ == 0 && players_.size() < options_.players) {
    const std::string name = fmt::format("{}-{}", options_.name, ++started_);
    const std::string instance = newSecret();
    launcher_.setVariable(DialOptions::instanceVariable, instance);
    try {
      launcher_.start(name, [this](PlayerExit exit) { exited(std::move(exit)); });
      players_[name] = {instance};
      spdlog::info("player {}: started", name);
    } catch (const Error& error) {
      fail(error.what());
    }
  }
}

void Worker::tick() {
  for (auto& [name, player] : players_) {
    ++player.ticks;
    // One that has never pulsed may be behind a wrapper that keeps its slot from it.
    const uint64_t pulses = launcher_.pulses(name);
    player.stillTicks =
        pulses > 0 && std::exchange(player.pulses, pulses) == pulses ? player.stillTicks + 1 : 0;
    if (player.stillTicks > ticksIn(options_.frozenSeconds))
      kill(name, fmt::format("froze for {} s", options_.frozenSeconds));
  }
  if (ending_ && ++drainTicks_ > ticksIn(options_.drainSeconds)) stop();
  if (restTicks_ > 0) --restTicks_;
  replenish();
  reports_.remove_if(
      [](const auto& task) { return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready; });
}

void Worker::kill(const std::string& name, const std::string& how) {
  Player& player = players_.at(name);
  if (player.killedBecause.empty()) player.killedBecause = how;
  launcher_.kill(name);
}

void Worker::exited(PlayerExit exit) {
  const Player player = std::move(players_.extract(exit.name).mapped());
  Death& death = exit.death;
  if (!player.killedBecause.empty()) {
    death.crashed = false;
    death.how = player.killedBecause;
  }
  const std::string words = death.lastWords.empty() ? "" : "\nthe end of its stderr:\n" + death.lastWords;
  const bool idle = !death.live || death.live->lease == 0;

  if (ending_ && idle && death.crashed && (exit.code == exitPassed || exit.code == exitNoVerdict))
    return spdlog::info("player {}: left", exit.name);
  // It was refused, or gave up dialling, or cannot use its flags; and so would the next.
  if (idle && (exit.code == exitBadInput || exit.code == exitNoVerdict))
    return fail(fmt::format("player {} {}{}", exit.name, death.how, words));

  spdlog::log(ending_ ? spdlog::level::info : spdlog::level::warn, "player {}: {}{}", exit.name, death.how,
              idle || death.live->name.empty() ? "" : " in \"" + printable(death.live->name) + "\"");
  const bool early = death.crashed && !death.live && player.ticks < ticksIn(earlySeconds);
  earlyDeaths_ = early ? earlyDeaths_ + 1 : 0;
  if (earlyDeaths_ >= mostEarlyDeaths * options_.players)
    fail("players keep dying at their start: the last " + death.how + words);
  if (early) restTicks_ = earlyDeaths_ / options_.players;
  report({player.instance, exit.name, std::move(death)});
  replenish();
}

void Worker::report(DeathReport report) {
  reports_.push_back(std::async(std::launch::async, [server = options_.server, report = std::move(report)] {
    try {
      ServiceClient(server).report(report);
    } catch (const Error& error) {
      spdlog::info("player {}: the server could not be told: {}", report.name, printable(error.what()));
    }
  }));
}

void Worker::fail(std::string reason) {
  if (!ending_) ending_ = {exitNoVerdict, std::move(reason)};
  stop();
}

void Worker::stop() {
  if (ending_) {
    for (const auto& player : players_) kill(player.first, "was stopped with its worker");
    return;
  }
  ending_ = Ending();
  spdlog::info("draining: the players have {} s to finish the work in hand", options_.drainSeconds);
  launcher_.retireAll();
}

std::optional<Worker::Ending> Worker::ended() const { return players_.empty() ? ending_ : std::nullopt; }

}  // namespace testd

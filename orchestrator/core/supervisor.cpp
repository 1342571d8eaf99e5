#include "orchestrator/core/supervisor.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <vector>

#include "proto/base/error.h"

namespace testd {

Supervisor::Supervisor(Launcher& launcher, Options options, Handlers handlers)
    : launcher_(launcher), options_(options), handlers_(std::move(handlers)) {}

void Supervisor::replenish() {
  while (!stopping_ && players_.size() < options_.players && barrenDeaths_ < mostBarrenDeaths) {
    const std::string name = fmt::format("p{}", ++started_);
    try {
      launcher_.start(name, [this](PlayerExit exit) { exited(std::move(exit)); });
      players_.try_emplace(name);
    } catch (const Error& error) {
      ++barrenDeaths_;
      lastTrouble_ = error.what();
      spdlog::warn("player {}: {}", name, lastTrouble_);
    }
  }
  if (!stopping_ && players_.empty() && options_.players > 0)
    handlers_.gaveUp("no player could run the tests: " + lastTrouble_);
}

bool Supervisor::joined(const std::string& name, PlayerId player) {
  const auto found = players_.find(name);
  if (found == players_.end() || found->second.id) return false;
  found->second.id = player;
  return true;
}

void Supervisor::didWork(const std::string& name) {
  const auto found = players_.find(name);
  if (found != players_.end() && !std::exchange(found->second.worked, true)) barrenDeaths_ = 0;
}

void Supervisor::streamEnded(const std::string& name) {
  const auto found = players_.find(name);
  if (found == players_.end()) return;
  found->second.streamEnded = true;
  found->second.ticks = 0;
  if (found->second.exit) settle(name);
}

void Supervisor::exited(PlayerExit exit) {
  const std::string name = exit.name;
  spdlog::log(stopping_ ? spdlog::level::debug : spdlog::level::info, "player {}: {}", name, exit.death.how);
  Player& player = players_.at(name);
  player.exit = std::move(exit);
  player.ticks = 0;
  if (player.streamEnded || !player.id || stopping_) settle(name);
}

void Supervisor::discard(const std::string& name, const std::string& how) {
  const auto found = players_.find(name);
  if (found == players_.end() || found->second.exit || !found->second.discardedBecause.empty()) return;
  spdlog::info("player {}: {}; killing it", name, how);
  found->second.discardedBecause = how;
  launcher_.kill(name);
}

void Supervisor::settle(const std::string& name) {
  Player player = std::move(players_.extract(name).mapped());
  if (stopping_) return;
  Death& death = player.exit->death;
  if (!player.discardedBecause.empty()) {
    death.crashed = false;
    death.how = player.discardedBecause;
  }
  if (player.worked || death.live) {
    barrenDeaths_ = 0;
  } else {
    // Waiting for a player that never connects takes too long to try again.
    barrenDeaths_ += !player.id && !player.discardedBecause.empty() ? mostBarrenDeaths : 1;
    undialled_ = player.id ? std::nullopt : player.exit;
    lastTrouble_ = "the player " + death.how + " before its first test";
    if (!death.lastWords.empty()) lastTrouble_ += "\nthe end of its stderr:\n" + death.lastWords;
  }
  if (player.id) handlers_.lost({*player.id, death});
  replenish();
}

void Supervisor::tick() {
  std::vector<std::string> overdue;
  for (auto& [name, player] : players_) {
    const bool dying = player.streamEnded || player.exit || stopping_;
    if (player.id && !dying) continue;
    if (++player.ticks <= (dying ? options_.settleTicks : options_.connectTicks)) continue;
    if (player.exit) overdue.push_back(name);
    discard(name, player.id ? "dropped its link" : "did not connect in time (--connect-timeout)");
  }
  for (const std::string& name : overdue) {
    if (players_.contains(name)) settle(name);
  }
  if (barrenDeaths_ >= mostBarrenDeaths && ++ticksStopped_ == options_.retryTicks) {
    barrenDeaths_ = ticksStopped_ = 0;
    replenish();
  }
}

void Supervisor::stop(bool patient) {
  stopping_ = true;
  std::erase_if(players_, [](const auto& entry) { return entry.second.exit.has_value(); });
  for (auto& [name, player] : players_) {
    player.ticks = 0;
    if (!patient || !player.id) launcher_.kill(name);
  }
}

bool Supervisor::allJoined() const {
  return std::all_of(players_.begin(), players_.end(),
                     [](const auto& entry) { return entry.second.id.has_value(); });
}

}  // namespace testd

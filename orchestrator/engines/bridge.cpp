#include "orchestrator/engines/bridge.h"

#include <atomic>
#include <thread>

#include "player_agent/link/address.h"
#include "player_agent/link/live_slot.h"
#include "proto/base/error.h"
#include "proto/base/exceptions.h"
#include "proto/base/stopwatch.h"
#include "proto/base/version.h"
#include "proto/results/settings.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

constexpr double orphanOutputMs = 1000;
constexpr auto pulseStep = std::chrono::milliseconds(20);
constexpr auto idleStep = std::chrono::milliseconds(2);

std::atomic<int> stopSignal = 0;

/// Removes the folder of a launcher that was killed. Each bridge tries, and the last one finds it empty.
void clearAfterLauncher(const BridgeOptions& options) {
  // The link may break a moment before the signal comes.
  for (const Stopwatch clock; stopSignal == 0 && clock.ms() < orphanOutputMs;)
    std::this_thread::sleep_for(idleStep);
  if (stopSignal != bridgeOrphanSignal) return;
  std::error_code ignored;
  const fs::path socket = Address(options.dial.endpoint.address).path();
  if (socket.parent_path() == options.scratch) fs::remove(socket, ignored);
  fs::remove(options.scratch, ignored);
}

}  // namespace

Flags bridgeFlags(BridgeOptions& options) {
  Flags flags = dialFlags(options.dial);
  addGroup(flags, flags.front().group,
           {flag::text("--agent", "ADDR", options.dial.endpoint.address, "The orchestrator"),
            flag::text("--scratch", "DIR", options.scratch, "The launcher's temporary folder")});
  return flags;
}

Bridge::Bridge(const BridgeOptions& options, const std::string& engine)
    : options_(options),
      link_(dialOrchestrator(options.dial, {.name = options.dial.name,
                                            .engine = engine,
                                            .engineVersion = engine == loveEngine ? "11" : "orkige_player",
                                            .architecture = architecture(),
                                            .labels = options.dial.labels})) {}

bool Bridge::stopping() const { return stopSignal != 0 || link_->ended(); }

int Bridge::serve() {
  // No test runs in this process, so the slot only carries pulses and requests to retire.
  const std::jthread watching([this, slot = LiveSlot::inherit()](const std::stop_token& stop) mutable {
    try {
      for (; !stop.stop_requested(); std::this_thread::sleep_for(pulseStep)) {
        slot.pulse();
        if (slot.askedToRetire()) link_->retire();
      }
    } catch (...) {
      exitAfterThreadFailure("bridge's pulse");
    }
  });
  while (!stopping()) {
    const auto work = link_->congested() ? std::nullopt : link_->take();
    if (!work) {
      idle();
      std::this_thread::sleep_for(idleStep);
      continue;
    }
    const Stopwatch clock;
    try {
      take(*work);
    } catch (const std::exception& error) {
      link_->send({work->lease.id, Refused{error.what(), exitCodeFor(error) == exitBadInput}});
    }
    // An interrupted lease is not marked as done, so that another player gets it.
    if (!stopping()) link_->send({work->lease.id, Done{clock.ms()}});
  }
  return stopSignal != 0 ? exitSignalBase + stopSignal : link_->ended().value_or(exitNoVerdict);
}

int serveAsBridge(const BridgeOptions& options, const BridgeMaker& make) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, bridgeOrphanSignal}) {
    (void)std::signal(signal, [](int number) { stopSignal = number; });
  }
  if (options.scratch.empty()) {
    const TempFolder folder;
    return make(folder.path())->serve();
  }
  const int exitCode = make(fs::absolute(options.scratch))->serve();
  if (exitCode != exitPassed) clearAfterLauncher(options);
  return exitCode;
}

}  // namespace testd

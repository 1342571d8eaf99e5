#include "orchestrator/engines/guest/guest_bridge.h"

#include <fmt/core.h>
#include <unistd.h>

#include "orchestrator/engines/guest/guest_runner.h"
#include "proto/base/error.h"

namespace testd {
namespace {

class GuestBridge final : public Bridge {
 public:
  GuestBridge(const BridgeOptions& options, const std::string& name,
              std::unique_ptr<guest::GuestEngine> engine)
      : Bridge(options, name), name_(name), engine_(std::move(engine)) {
    engine_->shouldAbandon = [this] { return stopping() || link_->revoked(); };
  }

 private:
  void take(const Work& work) override {
    requireSupported(name_, work.run->settings, "the player " + options_.dial.name);
    if (traitsOf(name_).isOnlyOnRequest && lookup(work.run->settings.needs, "engine") != name_) {
      throw InputError(fmt::format("the player {} has the engine {}, and this run has not asked for that",
                                   options_.dial.name, name_),
                       "for a game of that engine, add --require engine=" + name_);
    }
    try {
      if (!runner_ || runner_->run() != work.run) runner_.emplace(*engine_, *link_, work);
      runner_->take(work.lease);
    } catch (const guest::Abandoned&) {
      engine_->stop();
    } catch (...) {
      engine_->stop();
      throw;
    }
  }

  void idle() override {
    engine_->idle();
    // The link drops its reference to a run when the run closes, which leaves ours as the only one.
    if (!runner_ || runner_->run().use_count() > 1) return;
    engine_->stop();
    runner_.reset();
  }

  std::string name_;
  std::unique_ptr<guest::GuestEngine> engine_;
  std::optional<guest::GuestRunner> runner_;
};

}  // namespace

int runGuestBridge(const BridgeOptions& options, const EngineOptions& engine, EngineMaker make) {
  return serveAsBridge(options, [&](const std::filesystem::path& scratch) {
    return std::make_unique<GuestBridge>(options, engine.name,
                                         make(engine, scratch / fmt::format("engine-{}", ::getpid())));
  });
}

}  // namespace testd

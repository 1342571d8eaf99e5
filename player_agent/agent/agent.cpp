#include "player_agent/agent/agent.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "player_agent/agent/unit_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/error.h"
#include "proto/base/stopwatch.h"
#include "proto/base/version.h"

namespace testd {
namespace {

constexpr double sliceMs = 5;

}  // namespace

class Agent::Worker {
 public:
  Worker(Host& host, Link& link, Frames frames)
      : host_(host), link_(link), frames_(frames), watchdog_(link) {}

  Poll poll() {
    const Stopwatch slice;
    do {
      if (link_.ended()) {
        unit_.reset();
        watchdog_.rest();
        return Poll::finished;
      }
      if (!playing_ && link_.congested()) return idle();
      if (!unit_ && !takeLease()) return link_.ended() ? Poll::finished : idle();
      if (unit_) advance();
      if (playing_) return Poll::playing;
    } while (slice.ms() < sliceMs);
    // The engine's own time between two polls is no test's.
    watchdog_.rest();
    return Poll::busy;
  }

  void wait() { link_.wait(!unit_); }
  [[nodiscard]] int exitCode() const { return link_.ended().value_or(exitNoVerdict); }

 private:
  Poll idle() {
    watchdog_.rest();
    return Poll::idle;
  }

  bool takeLease() {
    std::optional<Work> work = link_.take();
    if (!work) return false;
    Lease& lease = work->lease;
    lease_ = lease.id;
    leaseClock_ = {};
    spdlog::debug("lease {}: {}", lease.id, testKey(lease.file, lease.test));
    try {
      const UnitContext context{open(*work), link_, watchdog_};
      if (lease.kind == Lease::Kind::file || lease.kind == Lease::Kind::declare) {
        unit_ = makeFileRun(context, std::move(lease));
      } else if (lease.kind == Lease::Kind::play && frames_ == Frames::played) {
        unit_ = makePlayRun(context, std::move(lease));
      } else if (lease.kind == Lease::Kind::play) {
        refuseToPlay(lease);
      }
    } catch (const std::exception& error) {
      refuse(error);
    }
    if (!unit_) endLease();
    return true;
  }

  OpenedRun& open(const Work& work) {
    // The link lets go of a run when it is closed.
    std::erase_if(runs_, [](const auto& run) { return run->open.use_count() == 1; });
    const auto found =
        std::find_if(runs_.begin(), runs_.end(), [&](const auto& run) { return run->open == work.run; });
    if (found != runs_.end()) return **found;
    watchdog_.rest();
    OpenedRun& run = *runs_.emplace_back(std::make_unique<OpenedRun>(host_, work.run));
    for (std::string& warning : run.game->warnings()) link_.send({lease_, Warned{"", std::move(warning)}});
    return run;
  }

  void advance() {
    UnitRun::Next next = UnitRun::Next::done;
    try {
      next = unit_->advance();
    } catch (const std::exception& error) {
      refuse(error);
    }
    playing_ = next == UnitRun::Next::frame;
    if (next == UnitRun::Next::done) endLease();
  }

  void refuseToPlay(const Lease& lease) {
    const std::string message = fmt::format(
        "{}: '{}' is a play-mode test, and this entry point plays no frames. Run it with the frame-driven "
        "runner: orkige_player --run-tests, or orkige-testd run",
        lease.file, lease.test);
    link_.send({lease.id, Finished{lease.test, Verdict::error(Cause::load, message)}});
  }

  void refuse(const std::exception& error) {
    link_.send({lease_, Refused{error.what(), exitCodeFor(error) == exitBadInput}});
  }

  void endLease() {
    unit_.reset();
    link_.send({lease_, Done{leaseClock_.ms()}});
  }

  Host& host_;
  Link& link_;
  const Frames frames_;
  Watchdog watchdog_;
  std::vector<std::unique_ptr<OpenedRun>> runs_;
  std::unique_ptr<UnitRun> unit_;
  LeaseId lease_ = 0;
  Stopwatch leaseClock_;
  bool playing_ = false;
};

Agent::Agent(Host& host, Link& link, Frames frames) : worker_(std::make_unique<Worker>(host, link, frames)) {}
Agent::~Agent() = default;
Agent::Poll Agent::poll() { return worker_->poll(); }
void Agent::wait() { worker_->wait(); }
int Agent::exitCode() const { return worker_->exitCode(); }

Hello helloFrom(const Host& host, std::string name, StringMap labels) {
  EngineInfo engine = host.engine();
  return {protocolVersion,           std::move(name), std::move(engine.name),
          std::move(engine.version), architecture(),  std::move(labels)};
}

std::unique_ptr<Link> dialIfAsked(const Host& host, int argc, const char* const* argv) {
  std::optional<std::string> address;
  Hello hello = helloFrom(host, host.engine().name);
  for (int i = 1; i + 1 < argc; ++i) {
    const std::string_view flag = argv[i];
    if (flag == "--agent") address = argv[++i];
    if (flag == "--name") hello.name = argv[++i];
    if (flag == "--label") parsePair(argv[++i], hello.labels);
  }
  return address ? dialOrchestrator(*address, std::move(hello)) : nullptr;
}

}  // namespace testd

#include "player_agent/agent/agent.h"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "player_agent/agent/unit_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/base/error.h"
#include "proto/base/exceptions.h"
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
      if (unit_ && link_.revoked()) endLease();
      if (!playing_ && link_.congested()) return idle();
      if (!unit_ && !takeLease()) return link_.ended() ? Poll::finished : idle();
      if (unit_) advance();
      if (playing_) return Poll::playing;
    } while (slice.ms() < sliceMs);
    // The time that the engine spends between two polls must not count towards a test's timeout.
    watchdog_.rest();
    return Poll::busy;
  }

  void wait() { link_.wait(!unit_); }
  [[nodiscard]] int exitCode() const { return link_.ended().value_or(exitNoVerdict); }

 private:
  Poll idle() {
    if (!unit_) forgetClosedRuns();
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
      coverage_ = context.run.settings.coverage ? &context.run.coverage : nullptr;
      notes_ = &context.run.notes;
      if (lease.kind == Lease::Kind::file || lease.kind == Lease::Kind::declare) {
        unit_ = makeFileRun(context, std::move(lease));
      } else if (lease.kind == Lease::Kind::play && frames_ == Frames::played) {
        unit_ = makePlayRun(context, std::move(lease));
      } else if (lease.kind == Lease::Kind::play) {
        refuseToPlay(lease);
      } else if (lease.kind == Lease::Kind::probe && coverage_ != nullptr) {
        watchdog_.rest();
        send(coverage_->survey());
      }
    } catch (const std::exception& error) {
      link_.send({lease_, Refused{error.what(), exitCodeFor(error) == exitBadInput}});
    } catch (...) {
      link_.send({lease_, Refused{currentExceptionText(), false}});
    }
    if (!unit_) endLease();
    return true;
  }

  /// The link drops its reference to a run when the run is closed, which leaves only ours.
  void forgetClosedRuns() {
    std::erase_if(runs_, [](const auto& run) { return run->open.use_count() == 1; });
  }

  OpenedRun& open(const Work& work) {
    forgetClosedRuns();
    const auto found = std::ranges::find(runs_, work.run, &OpenedRun::open);
    if (found != runs_.end()) return **found;
    watchdog_.rest();
    OpenedRun& run = *runs_.emplace_back(std::make_unique<OpenedRun>(host_, work));
    for (std::string& warning : run.game->warnings()) link_.send({lease_, Warned{"", std::move(warning)}});
    return run;
  }

  void advance() {
    UnitRun::Next next = UnitRun::Next::done;
    try {
      next = unit_->advance();
    } catch (...) {
      next = blameLiveTest();
    }
    playing_ = next == UnitRun::Next::frame;
    if (next == UnitRun::Next::done) endLease();
  }

  /// Reports the exception that is being handled as the error of the running test, or else of its file. The
  /// file's other tests continue in a fresh Lua state, as they do after a timeout.
  UnitRun::Next blameLiveTest() {
    const std::string name = watchdog_.liveName();
    const UnitContext context = unit_->context();
    Lease lease = unit_->lease();
    // Destroy the Lua state first: the exception may be a lack of the memory that the state holds.
    unit_.reset();
    const Cause cause = currentExceptionIsOutOfMemory() ? Cause::memory : Cause::crash;
    link_.send({lease_, Finished{name, Verdict::error(cause, lease.file + ": " + exceptionMessage())}});

    const bool blamedBefore = std::ranges::find(lease.without, name) != lease.without.end();
    if (lease.kind != Lease::Kind::file || name.empty() || blamedBefore) return UnitRun::Next::done;
    lease.without.push_back(name);
    unit_ = makeFileRun(context, std::move(lease));
    return UnitRun::Next::step;
  }

  void refuseToPlay(const Lease& lease) {
    const std::string message = fmt::format(
        "{}: '{}' is a play-mode test, and this entry point plays no frames. Run it with the frame-driven "
        "runner: orkige_player --run-tests, or orkige-testd run",
        lease.file, lease.test);
    link_.send({lease.id, Finished{lease.test, Verdict::error(Cause::load, message)}});
  }

  void send(std::vector<CoverageRecord> scripts) {
    for (CoverageRecord& script : scripts) link_.send({lease_, std::move(script)});
  }

  void endLease() {
    unit_.reset();
    playing_ = false;
    if (coverage_ != nullptr) send(std::exchange(coverage_, nullptr)->take());
    if (auto* notes = std::exchange(notes_, nullptr); notes != nullptr && !notes->empty())
      link_.send({lease_, Noted{std::exchange(*notes, {})}});
    link_.send({lease_, Done{leaseClock_.ms()}});
  }

  Host& host_;
  Link& link_;
  const Frames frames_;
  Watchdog watchdog_;
  std::vector<std::unique_ptr<OpenedRun>> runs_;
  std::unique_ptr<UnitRun> unit_;
  /// The coverage of the current lease's run, or null if that run does not measure coverage.
  Coverage* coverage_ = nullptr;
  std::vector<Note>* notes_ = nullptr;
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
  return {.name = std::move(name),
          .engine = std::move(engine.name),
          .engineVersion = std::move(engine.version),
          .architecture = architecture(),
          .labels = std::move(labels),
          .hasJolt = engine.hasJolt};
}

std::unique_ptr<Link> dialIfAsked(const Host& host, int argc, const char* const* argv) {
  // Without --agent all arguments belong to the engine, even one that is spelled like a flag of ours.
  const auto asks = [](std::string_view word) { return word.substr(0, word.find('=')) == "--agent"; };
  if (argc < 2 || std::none_of(argv + 1, argv + argc, asks)) return nullptr;

  DialOptions options{.name = defaultPlayerName()};
  Flags flags = dialFlags(options);
  flags.push_back(flag::text("--agent", "ADDR", options.endpoint.address, ""));
  // A command-line parser cannot be used, because the engine's own arguments may have any syntax.
  for (int i = 1; i < argc; ++i) {
    const std::string_view word = argv[i];
    const size_t equals = word.find('=');
    const auto named = std::ranges::find(flags, word.substr(0, equals), &Flag::name);
    if (named == flags.end()) continue;
    if (equals == std::string_view::npos && i + 1 == argc) throw InputError(named->name() + " needs a value");
    named->apply(equals == std::string_view::npos ? argv[++i] : std::string(word.substr(equals + 1)));
  }
  if (options.endpoint.address.empty()) return nullptr;
  return dialOrchestrator(options, helloFrom(host, options.name, options.labels));
}

}  // namespace testd

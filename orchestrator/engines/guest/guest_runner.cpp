#include "orchestrator/engines/guest/guest_runner.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/agent/group_run.h"
#include "proto/results/screen.h"

namespace testd::guest {
namespace {

/// How often work is tried whose engine may have been lost through no fault of its own.
constexpr int mostDoubtfulTries = 3;

/// After this many tries that lacked frames, every frame is drawn.
constexpr int mostRedraws = 3;
/// The picture of a failure is worth drawing this many frames for: the first and the last of those it needs.
constexpr size_t mostFramesForAPicture = 120;

/// The test's own failure, or else that of one of its afterAll hooks, or null.
const Verdict* firstFailure(const Played& played) {
  if (played.verdict.isFailure()) return &played.verdict;
  const auto hook = std::ranges::find_if(played.hooks, &Verdict::isFailure, &Finished::verdict);
  return hook != played.hooks.end() ? &hook->verdict : nullptr;
}

/// Returns the warning for work that failed in a warm process, and not in a new one.
std::string leakWarning(const Verdict& warm) {
  return "it failed in a player that had run other tests, but not in a new one, so state may leak between "
         "tests "
         "(--isolation process prevents that). It failed with: " +
         warm.message.substr(0, warm.message.find('\n'));
}

/// Returns what the source of a test's body shows that it needs, and no guest has.
std::string objectionInSource(std::string_view source) {
  const bool ticks =
      source.find(".privateWorld(") != source.npos || source.find(".sharedWorld(") != source.npos;
  return ticks ? "this engine has no worlds that a test can tick by hand" : "";
}

}  // namespace

/// One try at a file's frameless tests. If the try may have to be repeated, its results are held back.
class GuestRunner::File final : public FileState {
 public:
  File(GuestRunner& runner, Lease& lease, bool needsNew, bool trustsLoss)
      : runner_(runner), lease_(lease), needsNew_(needsNew), trustsLoss_(trustsLoss) {}

  /// Returns the result that makes this try void, if there is one.
  std::optional<Finished> run(const std::optional<Finished>& suspect) {
    for (GroupRun group(*this, lease_, runner_.selector_); !void_ && group.advance();) continue;
    if (void_) return void_;
    for (LeaseEvent& event : held_) runner_.link_.send(std::move(event));
    if (suspect && !failedNames_.contains(suspect->name))
      runner_.link_.send({lease_.id, Warned{suspect->name, testKey(lease_.file, suspect->name) + ": " +
                                                               leakWarning(suspect->verdict)}});
    return std::nullopt;
  }

 private:
  GuestSession& session() { return *runner_.session_; }

  std::optional<Verdict> declareAfresh(std::vector<Declaration>& tests) override {
    if (auto failure =
            runner_.openSession(lease_, {}, needsNew_, /*inMainScene=*/true).declare(lease_.portability))
      return failure;
    if (auto failure = listTests(suite(), lease_, runner_.selector_, tests)) return failure;
    for (size_t i = 0; lease_.portability && i < tests.size(); ++i) {
      const Test& test = suite().tests()[i];
      for (const std::string& reason : {runner_.engine_.objectionTo(*test.options),
                                        objectionInSource(session().suite()->sourceOf(test))}) {
        if (!reason.empty()) tests[i].unportable.push_back(reason);
      }
    }
    return std::nullopt;
  }

  Verdict runSteps(TestSteps steps, const std::string& /*name*/, const Test& test,
                   const TestOptions& options) override {
    return void_ ? Verdict() : session().run(std::move(steps), test, options);
  }

  void send(LeaseEvent event) override {
    const auto* result = std::get_if<Finished>(&event.what);
    if (result != nullptr && result->verdict.isFailure() && !void_) {
      failedNames_.insert(result->name);
      if (runner_.isWarm_ || (session().wasLostInDoubt() && !trustsLoss_)) void_ = *result;
    }
    if (void_) return;
    // The play-mode tests can start at once. If the file has been declared wrongly, they will say so.
    // What comes before the declaration is not held either, since a second try does not repeat it.
    if (runner_.isWarm_ && !std::holds_alternative<Declared>(event.what) && lease_.namesDigest) {
      held_.push_back(std::move(event));
    } else {
      runner_.link_.send(std::move(event));
    }
  }

  void announceStart(const std::string& name) override {
    if (!runner_.isWarm_ || lease_.confirmStarts) runner_.announce(lease_, name);
  }
  Suite& suite() override { return session().suite()->suite(); }
  void close() override {
    runner_.sendEvents(lease_.id);
    runner_.isolates_ || void_ ? runner_.engine_.stop() : session().close();
  }

  GuestRunner& runner_;
  Lease& lease_;
  const bool needsNew_;
  const bool trustsLoss_;
  std::vector<LeaseEvent> held_;
  std::set<std::string> failedNames_;
  std::optional<Finished> void_;
};

GuestRunner::GuestRunner(GuestEngine& engine, Link& link, const Work& work)
    : engine_(engine), link_(link), run_(work.run), project_(openProject(work)) {
  engine_.open(project_, settings_);
}

void GuestRunner::take(const Lease& lease) {
  if (lease.kind == Lease::Kind::play) return runPlay(lease);
  if (lease.kind != Lease::Kind::probe) return runFile(lease);
  if (!settings_.coverage) return;
  openSession(lease, {}, false, false).surveyScripts();
  sendEvents(lease.id);
}

void GuestRunner::sendEvents(LeaseId lease) {
  if (!session_) return;
  for (LeaseEvent& event : session_->takeEvents(lease)) link_.send(std::move(event));
}

GuestSession& GuestRunner::openSession(const Lease& lease, StringMap screen, bool needsNew,
                                       bool inMainScene) {
  const StringMap usual = screenOf(settings_, lease.screen);
  screen.insert(usual.begin(), usual.end());
  engine_.useScreen(screen);
  if (needsNew || isolates_) engine_.stop();
  isWarm_ = engine_.running();
  engine_.start(lease.file, inMainScene);
  session_.emplace(engine_, settings_, lease).screen = usual;
  return *session_;
}

void GuestRunner::announce(const Lease& lease, const std::string& name) {
  link_.send({lease.id, Started{name}});
  if (lease.confirmStarts) link_.confirm();
}

void GuestRunner::runFile(Lease lease) {
  const std::vector<std::string> culprits = lease.without;
  std::optional<Finished> suspect;
  for (int tries = 1;; ++tries) {
    auto failure =
        File(*this, lease, tries > 1 || lease.confirmStarts, tries >= mostDoubtfulTries).run(suspect);
    if (!failure) return;
    if (!session_->wasLostInDoubt()) suspect = std::move(failure);
    lease.without = culprits;
  }
}

std::optional<Verdict> GuestRunner::foregone(const Lease& lease, const Test* test) const {
  if (test == nullptr) return Verdict::error(Cause::load, "its file does not declare this test");
  if (auto verdict = foregoneVerdict(*test)) return verdict;
  const std::string objection = engine_.objectionTo(*test->options);
  if (objection.empty()) return std::nullopt;
  const std::string reason = placeOfLine(lease.file, test->line) + objection;
  return Verdict{
      .status = Status::skip, .message = reason, .warnings = {reason + ", so the test was skipped"}};
}

Played GuestRunner::tryToPlay(const Lease& lease, bool needsNew, GuestSession::PlayOptions options) {
  std::shared_ptr<GuestSuite>& known = suites_[lease.file];
  if (known) {
    if (auto verdict = foregone(lease, known->find(lease.test))) return {std::move(*verdict)};
  }
  const StringMap screen = known ? known->find(lease.test)->options->preset.screen : StringMap();
  GuestSession& session = openSession(lease, screen, needsNew, !known || known->readsWorld());
  if (!known) {
    std::vector<Declaration> tests;
    auto verdict = session.declare(false);
    if (!verdict) verdict = listTests(session.suite()->suite(), lease, selector_, tests);
    if (!verdict) known = session.suite();
    if (!verdict) verdict = foregone(lease, known->find(lease.test));
    if (verdict) {
      session.close();
      return {std::move(*verdict)};
    }
    if (!known->find(lease.test)->options->preset.screen.empty()) {
      // The test has a screen of its own, which may take another process.
      session.close();
      return tryToPlay(lease, needsNew, std::move(options));
    }
  }
  // In a warm process a failure is played again, so only a new one has to record it.
  options.traces = tracesAll_ || (options.traces && !isWarm_);
  options.picturesFailure = options.picturesFailure && !isWarm_;
  options.isSecondRun = lease.secondRun;
  return session.play(known, *known->find(lease.test), options);
}

Played GuestRunner::playUntilTrusted(const Lease& lease) {
  Played played;
  std::optional<Verdict> suspect;
  for (int tries = 1;; ++tries) {
    session_.reset();
    played =
        tryToPlay(lease, tries > 1, {.traces = settings_.trace == Tracing::failed, .picturesFailure = true});
    if (!session_ || firstFailure(played) == nullptr) break;
    if (session_->wasLostInDoubt() ? tries >= mostDoubtfulTries : !isWarm_) break;
    if (!session_->wasLostInDoubt()) suspect = *firstFailure(played);
  }
  if (suspect && firstFailure(played) == nullptr) played.verdict.warnings.push_back(leakWarning(*suspect));
  if (!tracesAll_ && !played.verdict.isFailure()) played.trace = nullptr;
  return played;
}

Played GuestRunner::playDrawing(const Lease& lease, GuestSession::PlayOptions& options) {
  for (int redraws = 0, losses = 0;;) {
    session_.reset();
    Played played = tryToPlay(lease, true, options);
    if (session_ && session_->wasLostInDoubt() && ++losses < mostDoubtfulTries) continue;
    if (!played.isVoid || options.drawsAll) return played;
    options.drawn.merge(played.undrawn);
    options.drawsAll = ++redraws > mostRedraws;
  }
}

Played GuestRunner::playAndExplain(const Lease& lease) {
  GuestSession::PlayOptions options{.picturesFailure = !settings_.explore, .drawsAll = settings_.draw};
  Played played = playDrawing(lease, options);
  if (!lease.secondRun) sendEvents(lease.id);
  Verdict& verdict = played.verdict;
  options.traces = settings_.trace == Tracing::failed && !played.trace;
  // The replay of a hang or a crash stops short of it. Many games fill their canvases in the first frame.
  if (verdict.needsFreshState() && options.picturesFailure) played.undrawn = {1, verdict.frames};
  if (verdict.needsFreshState()) options.lastFrame = verdict.frames;
  if (!verdict.isFailure() || verdict.frames == 0 || (!options.traces && played.undrawn.empty()))
    return played;

  const std::vector<uint32_t> undrawn(played.undrawn.begin(), played.undrawn.end());
  for (size_t i = 0; i < undrawn.size(); ++i) {
    if (std::min(i, undrawn.size() - 1 - i) < mostFramesForAPicture / 2) options.drawn.insert(undrawn[i]);
  }
  Played again = playDrawing(lease, options);
  const bool matched = verdict.needsFreshState() ||
                       (again.verdict.state == verdict.state && again.verdict.status == verdict.status);
  if (matched && !undrawn.empty()) verdict.screenshots = std::move(again.verdict.screenshots);
  if (matched && again.verdict.message == verdict.message) verdict.details = again.verdict.details;
  if (!options.traces || !again.trace) return played;
  Trace trace = *again.trace;
  trace.matched = matched;
  if (!matched) {
    trace.note =
        "its trace is of a rerun that went another way; --check-determinism looks for the cause, and --trace "
        "all records the first try";
  }
  played.trace = std::make_shared<const Trace>(std::move(trace));
  return played;
}

void GuestRunner::runPlay(const Lease& lease) {
  announce(lease, lease.test);
  // Each of the explorer's leases has a source of its own.
  if (!lease.source.empty()) suites_.erase(lease.file);
  Played played = engine_.replays() ? playAndExplain(lease) : playUntilTrusted(lease);
  if (isolates_) engine_.stop();
  link_.send({lease.id, Finished{lease.test, std::move(played.verdict), played.trace != nullptr}});
  if (played.trace) link_.send({lease.id, Traced{std::move(played.trace)}});
  for (Finished& hook : played.hooks) {
    if (lease.secondRun && !hook.verdict.isFailure()) continue;
    for (LeaseEvent& event : hookEvents(lease.id, hook.name, std::move(hook.verdict)))
      link_.send(std::move(event));
  }
}

}  // namespace testd::guest

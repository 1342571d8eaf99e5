#include "player_agent/agent/unit_run.h"

#include <utility>

#include "player_agent/agent/frame_watcher.h"
#include "player_agent/agent/group_run.h"
#include "player_agent/agent/watchdog.h"
#include "proto/results/screen.h"

namespace testd {
namespace {

/// For a smaller file, the extra pass that makes an outline would cost more than the outline saves.
constexpr size_t minTestsForOutline = 4;

double timeoutFor(const Test* test, const RunSettings& settings) {
  return test != nullptr ? test->options->timeoutSeconds.value_or(settings.timeoutSeconds)
                         : settings.timeoutSeconds;
}

}  // namespace

void feed(FrameWatcher& watcher, Session& session) {
  session.onPrint = std::bind_front(&FrameWatcher::print, &watcher);
  session.onEvent = std::bind_front(&FrameWatcher::note, &watcher);
}

std::unique_ptr<Session> UnitRun::makeSession() const {
  auto session = std::make_unique<Session>(context_.run, lease_.file, context_.watchdog);
  session->screen = screenOf(context_.run.settings, lease_.screen);
  session->source = lease_.source;
  if (lease_.seed) session->setSeed(*lease_.seed);
  return session;
}

void UnitRun::openSession(std::string_view blamed) {
  watch(blamed);
  session_.reset();
  session_ = makeSession();
  // Without a limit, a walk is timed, which counting would slow down.
  if (!countsLines_ || (!lease_.source.empty() && lease_.lineLimit == 0)) return;
  LineCounter& counter = context_.run.coverage.counter();
  counter.keepsMilestones = !lease_.source.empty();
  counter.frameLimit = lease_.lineLimit;
  counter.beginFrame();
  session_->sandbox().countLines(counter);
}

std::optional<Verdict> UnitRun::declareForTest() {
  if (!lease_.source.empty()) return declare(lease_.test);
  auto& outlines = context_.run.outlines;
  if (!outlines.contains(lease_.file)) {
    // If this pass makes an outline, the test does not run in it. Otherwise its memory use would depend on
    // whether it is the first test of its file that this player runs.
    const bool countsLines = std::exchange(countsLines_, false);
    auto failure = declare(lease_.test);
    countsLines_ = countsLines;
    if (failure) return failure;
    if (declared_.size() < minTestsForOutline && !countsLines) return std::nullopt;
    FileRead source = context_.run.project.content->readText(lease_.file, limits::scriptBytes);
    outlines.emplace(lease_.file,
                     Outline(session_->suite(), namesDigest(declared_), std::move(source.bytes)));
  }
  const Outline& outline = outlines.at(lease_.file);
  auto pass = Redeclaration::of(outline, lease_.test);
  if (pass && outline.namesDigest() == lease_.namesDigest) {
    openSession(lease_.test);
    auto failure = session_->declare(&*pass);
    if (failure ? !pass->strayed() : pass->complete(session_->suite())) return failure;
  }
  return declare(lease_.test);
}

std::optional<Verdict> UnitRun::declare(std::string_view blamed) {
  openSession(blamed);
  if (auto failure = session_->declare()) return failure;
  return listTests(session_->suite(), lease_, context_.run.selector, declared_);
}

std::optional<Verdict> UnitRun::foregone(const Test& test) const { return foregoneVerdict(test); }

void UnitRun::announce(const std::string& name) {
  context_.link.send({lease_.id, Started{name}});
  if (!lease_.confirmStarts) return;
  context_.watchdog.rest();
  context_.link.confirm();
}

void UnitRun::watch(std::string_view name, const Test* test) {
  const RunSettings& settings = context_.run.settings;
  context_.watchdog.watch({lease_.id, lease_.file, name, test != nullptr ? test->line : 0,
                           timeoutFor(test, settings), settings.graceSeconds});
}

Verdict UnitRun::conclude(const Test& test) {
  session_->reportStop(timeoutFor(&test, context_.run.settings), test.line);
  // Return a copy, which no meter has charged. The original may be charged to the sandbox, and would never be
  // credited if the link's thread freed it.
  const Verdict verdict = session_->judge().finish();
  return Verdict(verdict);
}

void UnitRun::closeFile() {
  watch("");
  if (session_ && session_->sandbox().stopped() == Cause::none) {
    session_->sandbox().runLastFinalizers();
    if (session_->sandbox().stopped() != Cause::none) {
      const TestOptions options;
      session_->judge().begin(options);
      session_->reportStop(context_.run.settings.timeoutSeconds, 0);
      Verdict verdict = session_->judge().finish();
      verdict.message += " (in a __gc finalizer, as the file's Lua state closed)";
      report("", std::move(verdict));
    }
  }
  session_.reset();
}

void UnitRun::reportHook(std::string name, Verdict verdict) {
  for (LeaseEvent& event : hookEvents(lease_.id, name, std::move(verdict)))
    context_.link.send(std::move(event));
}

}  // namespace testd

#include "orchestrator/client/remote_run.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "orchestrator/project/discovery.h"
#include "orchestrator/run/signal_thread.h"
#include "proto/base/text.h"

namespace testd {
namespace {

using Kind = CallError::Kind;

constexpr int maxSnapshots = 3;
/// How long the server has to write the summary of a run that was interrupted.
constexpr double cancelSeconds = 10;
/// A healthy server sends several updates a second.
constexpr double shortestSilenceSeconds = 1;

double secondsIn(size_t ticks) { return static_cast<double>(ticks) * SignalThread::tickSeconds; }

}  // namespace

RemoteRun::RemoteRun(const RemoteOptions& options, const Project& project, Submission submission,
                     std::filesystem::path stateFolder)
    : options_(options),
      project_(project),
      stateFolder_(std::move(stateFolder)),
      client_(options.server),
      upload_(project, stateFolder_, options.limits),
      submission_(std::move(submission)) {
  submission_.run = newRunName();
}

int RemoteRun::execute(RunLog& log, Console& console) {
  log_ = &log;
  console_ = &console;
  const std::time_t started = std::time(nullptr);
  const SignalThread signals([this](int signal) { watch(signal); });
  CancelReason cut;
  try {
    cut = converse();
  } catch (const Error& error) {
    cut = CancelReason::byError(error);
  }
  calling_ = false;
  if (exitCode_ && !log.failure()) return *exitCode_;

  if (const int signal = signal_) cut = CancelReason::bySignal(signal);
  if (!exitCode_ && client_.reached() && !lost_ && !cancelled_.exchange(true)) cancel();
  const RunSettings& settings = submission_.settings;
  if (known_.lines == 0)
    log.begin(project_, {discover(*project_.content, settings).files}, settings, started, submission_.run);
  const SummaryRecord counts = log.counts();
  return log.finish(
      {log.failure().value_or(cut), expected_ - std::min(expected_, counts.total() + counts.skipped)});
}

CancelReason RemoteRun::converse() {
  // After a signal, follow up to twice: an interrupt meant for the call before the cancel may hit the next.
  for (int followsLeft = 2;;) {
    try {
      if (signal_ != 0 && (!accepted_ || lost_ || followsLeft-- == 0)) return {};
      if (signal_ != 0 && !cancelled_.exchange(true)) cancel();
      if (signal_ == 0 && (!accepted_ || contentWanted_)) submit();
      silentTicks_ = 0;
      calling_ = true;
      client_.follow(submission_.run, known_, [this](Update update) { return take(std::move(update)); });
      calling_ = false;
      partial_.clear();
      if (!contentWanted_ || exitCode_ || log_->failure())
        return {exitNoVerdict, failure_.empty() ? "the server ended the run without a summary" : failure_};
    } catch (const CallError& error) {
      calling_ = false;
      partial_.clear();
      if (error.kind != Kind::unavailable || !client_.reached()) throw;
      if (signal_ == 0 && !waitForServer(error)) {
        return {exitNoVerdict,
                fmt::format("the server was lost, and stayed away for {} s (--server-timeout)\n{}",
                            options_.serverTimeoutSeconds, error.what())};
      }
    }
  }
}

void RemoteRun::cancel() {
  try {
    client_.cancel(submission_.run, signal_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // Either the run is already over, or the server will cancel it once --client-timeout has passed.
  }
}

void RemoteRun::submit() {
  for (int snapshots = 1;; ++snapshots) {
    submission_.snapshot = upload_.name();
    try {
      silentTicks_ = 0;
      calling_ = true;
      client_.submit(submission_,
                     [this](const Blob& blob, size_t partBytes, const ServiceClient::Part& part) {
                       lost_.reset();
                       upload_.supply(blob, partBytes, [&](std::string_view bytes) {
                         silentTicks_ = 0;
                         part(bytes);
                       });
                     });
      accepted_ = true;
      contentWanted_ = false;
      return;
    } catch (const CallError& error) {
      calling_ = false;
      if (error.kind != Kind::damaged) throw;
      if (accepted_) {
        throw Error(std::string("the server's copy of a file was damaged, and ours has been edited since: ") +
                        error.what(),
                    "run the tests again");
      }
      if (snapshots == maxSnapshots) {
        throw Error(std::string("the project keeps changing while it is sent: ") + error.what(),
                    "stop what is writing to its folder, or have that write under builds/");
      }
    }
    upload_ = Upload(project_, stateFolder_, options_.limits);
  }
}

bool RemoteRun::take(Update update) {
  // Time spent writing to a slow reader of stdout must not count as silence from the server.
  calling_ = false;
  if (std::exchange(lost_, std::nullopt)) console_->notice("the server is back");
  backoff_ = {};
  console_->expect(expected_ = update.expected);
  console_->explainEmptyRun(std::move(update.emptyBecause));
  failure_ = std::move(update.failure);
  contentWanted_ = update.contentWanted;

  partial_ += update.artifact;
  const std::string_view whole(partial_.data(), partial_.rfind('\n') + 1);
  for (const char byte : whole) known_.add(byte);
  const std::vector<Record> records = reader_.feed(whole);
  if (reader_.damagedLine()) throw Error("the server's artifact is damaged", "run the tests again");
  log_->copy(whole);
  partial_.erase(0, whole.size());
  for (const Record& record : records) {
    const auto* summary = std::get_if<SummaryRecord>(&record);
    if (summary != nullptr) exitCode_ = summary->exitCode;
    // If the local artifact could not be written, the run must not take the server's verdict.
    if (summary == nullptr || !log_->failure()) log_->recall(record);
  }
  for (const std::string& notice : update.notices) log_->add(Notice{notice});
  log_->flush();
  silentTicks_ = 0;
  calling_ = true;
  return !exitCode_ && !contentWanted_ && !log_->failure();
}

bool RemoteRun::waitForServer(const CallError& error) {
  if (!lost_) {
    lost_.emplace();
    console_->notice(
        fmt::format("{}; trying again for up to {} s", error.problem(), options_.serverTimeoutSeconds));
    console_->flush();
  }
  const double patienceMs = options_.serverTimeoutSeconds * 1000;
  if (lost_->ms() >= patienceMs) return false;
  constexpr double longestWaitMs = 1000;
  const double untilMs = std::min(
      patienceMs, lost_->ms() + std::min(longestWaitMs, static_cast<double>(backoff_.next().count())));
  while (signal_ == 0 && lost_->ms() < untilMs) std::this_thread::sleep_for(std::chrono::milliseconds(5));
  return true;
}

void RemoteRun::watch(int signal) {
  // A later signal exits the process, even when the summary is blocked on a pipe that nobody reads.
  if (signal != 0 && secondsIn(ticksSinceSignal_) > 1) ::_exit(exitSignalBase + signal);
  if (signal_ == 0) signal_ = signal;
  if (signal_ != 0 && (secondsIn(++ticksSinceSignal_) > cancelSeconds || !cancelled_)) client_.interrupt();
  if (!calling_) return;
  const double overdue =
      secondsIn(++silentTicks_) - std::max(options_.server.linkTimeoutSeconds, shortestSilenceSeconds);
  if (overdue > 0) client_.interrupt();
  // gRPC cannot cancel a write to a full socket, which a frozen server can cause.
  if (overdue > options_.serverTimeoutSeconds + 1 ||
      (signal_ != 0 && secondsIn(ticksSinceSignal_) > cancelSeconds + 1)) {
    writeAll(STDERR_FILENO,
             "error: the server at " + printable(options_.server.address) + " has stopped reading\n");
    ::_exit(signal_ != 0 ? exitSignalBase + signal_ : exitNoVerdict);
  }
}

}  // namespace testd

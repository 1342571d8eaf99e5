#include "orchestrator/players/recorder.h"

#include <spdlog/spdlog.h>

#include "proto/base/error.h"
#include "proto/base/exceptions.h"
#include "proto/base/text.h"
#include "proto/results/screenshots.h"
#include "proto/results/trace.h"

namespace testd {
namespace {

constexpr size_t maxWaitingBytes = 16 * limits::mib;

size_t bytesOf(const Notify& update) {
  size_t bytes = update.events.size() * sizeof(RunEvent);
  for (const RunEvent& event : update.events) {
    const auto* record = std::get_if<Record>(&event);
    if (const auto* traced = std::get_if<TraceRecord>(record)) bytes += weigh(*traced->trace);
    if (const auto* test = std::get_if<TestRecord>(record)) bytes += test->name.size() + weigh(test->verdict);
  }
  return bytes;
}

}  // namespace

Recorder::Recorder(RunLog& log, Handlers handlers)
    : log_(log), handlers_(std::move(handlers)), thread_([this] {
        try {
          queue_.run([this] { return stopped_; });
        } catch (...) {
          exitAfterThreadFailure("recorder");
        }
      }) {}

Recorder::~Recorder() {
  queue_.post([this] {
    flush();
    stopped_ = true;
  });
  thread_.join();
}

void Recorder::push(Notify update) {
  waitingBytes_ += bytesOf(update);
  queue_.post([this, update = std::move(update)]() mutable { write(update); });
}

void Recorder::refresh() {
  if (!flushPosted_.exchange(true)) queue_.post([this] { flush(); });
}

bool Recorder::backedUp() const { return waitingBytes_ > maxWaitingBytes; }

void Recorder::attempt(const std::function<void()>& step) {
  try {
    step();
  } catch (...) {
    if (failure_) return;
    failure_ =
        CancelReason{exitNoVerdict, "the run's results could not be recorded: " + currentExceptionText()};
    spdlog::error("{}", printable(failure_->reason));
    handlers_.failed(*failure_);
  }
}

void Recorder::finish(RunEnd ending) {
  if (failure_ && !ending.cut) ending.cut = failure_;
  int exitCode = exitNoVerdict;
  attempt([&] { exitCode = log_.finish(std::move(ending)); });
  stopped_ = true;
  handlers_.finished(exitCode);
}

void Recorder::write(Notify& update) {
  writtenBytes_ += bytesOf(update);
  for (RunEvent& event : update.events) attempt([&] { log_.add(std::move(event)); });
  if (update.ending) return finish(std::move(*update.ending));
  // The flush goes to the back of the queue, so that it covers every update that is already waiting.
  refresh();
}

void Recorder::flush() {
  flushPosted_ = false;
  attempt([&] { log_.flush(); });
  if (log_.failure()) handlers_.failed(*log_.failure());
  if (waitingBytes_.fetch_sub(std::exchange(writtenBytes_, 0)) > maxWaitingBytes) handlers_.drained();
}

}  // namespace testd

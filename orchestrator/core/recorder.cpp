#include "orchestrator/core/recorder.h"

namespace testd {
namespace {

constexpr size_t mostWaitingBytes = 16 * limits::mib;
/// Keeps a terminal's line of progress moving while a long test runs.
constexpr auto idleFlush = std::chrono::milliseconds(100);

size_t weigh(const Actions& actions) {
  size_t bytes = actions.size() * sizeof(Action);
  for (const Action& action : actions) {
    const auto* report = std::get_if<Report>(&action);
    const auto* test = report != nullptr ? std::get_if<TestRecord>(&report->record) : nullptr;
    if (test != nullptr)
      bytes += test->name.size() + test->verdict.message.size() + test->verdict.output.size();
  }
  return bytes;
}

}  // namespace

Recorder::Recorder(RunLog& log, Handlers handlers)
    : log_(log), handlers_(std::move(handlers)), thread_([this] { drain(); }) {}

Recorder::~Recorder() {
  {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Recorder::push(Actions actions) {
  const size_t bytes = weigh(actions);
  {
    const std::lock_guard lock(mutex_);
    bytes_ += bytes;
    waiting_.push_back(std::move(actions));
  }
  wake_.notify_one();
}

bool Recorder::backedUp() const {
  const std::lock_guard lock(mutex_);
  return bytes_ > mostWaitingBytes;
}

bool Recorder::write(Actions& actions) {
  for (Action& action : actions) {
    if (const auto* report = std::get_if<Report>(&action)) log_.add(report->record);
    if (const auto* announce = std::get_if<Announce>(&action)) log_.declared(announce->file, announce->tests);
    if (const auto* over = std::get_if<RunOver>(&action)) {
      handlers_.finished(log_.finish(over->cut, over->notRun, over->engine));
      return false;
    }
  }
  return true;
}

void Recorder::drain() {
  std::unique_lock lock(mutex_);
  while (!abandoned_) {
    wake_.wait_for(lock, idleFlush, [&] { return abandoned_ || !waiting_.empty(); });
    std::vector<Actions> batches = std::exchange(waiting_, {});
    const size_t taken = bytes_;
    lock.unlock();

    for (Actions& actions : batches) {
      if (!write(actions)) return;
    }
    batches.clear();
    log_.flush();
    if (log_.failure()) handlers_.failed(*log_.failure());

    lock.lock();
    const bool wasBackedUp = bytes_ > mostWaitingBytes;
    bytes_ -= taken;
    if (wasBackedUp) handlers_.drained();
  }
}

}  // namespace testd

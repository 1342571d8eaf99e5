#include "player_agent/link/mailbox.h"

#include <algorithm>

#include "proto/base/error.h"
#include "proto/content/snapshot_content.h"
#include "proto/project/project.h"
#include "proto/results/screenshots.h"
#include "proto/results/trace.h"

namespace testd {
namespace {

using namespace std::chrono_literals;

constexpr auto batchDelay = 2ms;
constexpr uint64_t maxUnacknowledged = 8 * limits::mib;

/// Roughly what an event will take on the wire.
size_t bytesOf(const LeaseEvent& event) {
  if (const auto* traced = std::get_if<Traced>(&event.what)) return weigh(*traced->trace);
  const auto* finished = std::get_if<Finished>(&event.what);
  return finished == nullptr ? 0 : finished->name.size() + weigh(finished->verdict);
}

}  // namespace

Project openProject(const Work& work) {
  const std::optional<SnapshotName>& snapshot = work.run->snapshot;
  Project project = snapshot ? openProject(work.content, snapshot->manifest, snapshot->folder)
                             : openProject(work.run->project);
  project.content = withAddedFiles(std::move(project.content), work.run->addedFiles);
  return project;
}

std::deque<Lease>::iterator Mailbox::firstReady() {
  return std::ranges::find_if(inbox_, [&](const Lease& lease) { return runs_.at(lease.run).ready(); });
}

std::optional<Work> Mailbox::take() {
  const std::lock_guard lock(mutex_);
  currentContent_.reset();
  if (retiring_) {
    closing_ = retired_ = true;
    toWriter_.notify_one();
    return std::nullopt;
  }
  const auto next = firstReady();
  // When the inbox is about to run out, results are sent at once so that the orchestrator sends more leases.
  if (inbox_.size() <= 1 || next == inbox_.end()) hurry();
  if (next == inbox_.end()) return std::nullopt;
  const Run& run = runs_.at(current_ = next->run);
  Work work{std::move(*next), run.open, currentContent_ = run.content};
  inbox_.erase(next);
  revoked_ = false;
  return work;
}

void Mailbox::send(LeaseEvent event) {
  const std::lock_guard lock(mutex_);
  if (current_ == 0) return;
  // If a file could not be fetched, Lua may have caught the error, so no verdict can be trusted.
  if (auto fault = currentContent_ ? currentContent_->fault() : std::nullopt)
    post({event.lease, Refused{*fault}});
  post(std::move(event));
}

void Mailbox::post(LeaseEvent event) {
  if (outbox_.empty()) {
    toWriter_.notify_one();
  } else if (std::holds_alternative<Finished>(event.what) &&
             std::holds_alternative<Started>(outbox_.back().what)) {
    outbox_.pop_back();
  }
  const size_t bytes = bytesOf(event);
  waitingBytes_ += bytes;
  produced_ += bytes;
  outbox_.push_back(std::move(event));
}

void Mailbox::hurry() {
  if (outbox_.empty()) return;
  urgent_ = true;
  toWriter_.notify_one();
}

void Mailbox::confirm() {
  std::unique_lock lock(mutex_);
  confirmation_ = Confirmation::asked;
  urgent_ = true;
  toWriter_.notify_one();
  toAgent_.wait(lock, [&] {
    return revoked_ || (confirmation_ == Confirmation::written && acknowledged_ >= confirmAt_);
  });
  confirmation_ = Confirmation::none;
}

void Mailbox::retire() {
  const std::lock_guard lock(mutex_);
  if (!std::exchange(retiring_, true)) toAgent_.notify_all();
}

bool Mailbox::congested() const { return produced_ > acknowledged_ + maxUnacknowledged; }

void Mailbox::wait(bool forLease) {
  std::unique_lock lock(mutex_);
  const auto hasEvents = [&] { return retiring_ ? !retired_ : firstReady() != inbox_.end(); };
  toAgent_.wait(lock, [&] { return ended() || (!congested() && (!forLease || hasEvents())); });
}

std::optional<int> Mailbox::ended() const {
  const int code = exitCode_;
  return code < 0 ? std::nullopt : std::optional(code);
}

int Mailbox::abandon() {
  // Only the orchestrator ending the stream proves that it has read everything.
  std::unique_lock lock(mutex_);
  if (const auto code = ended()) return *code;
  closing_ = true;
  toWriter_.notify_one();
  toAgent_.wait_for(lock, 5s, [&] { return !connected_; });
  return exitNoVerdict;
}

void Mailbox::connected(uint64_t helloBytes) {
  const std::lock_guard lock(mutex_);
  connected_ = true;
  heartbeat_ = 1s;
  produced_ = helloBytes;
  acknowledged_ = 0;
}

void Mailbox::disconnected() {
  const std::lock_guard lock(mutex_);
  connected_ = urgent_ = echo_ = false;
  revoked_ = true;
  current_ = 0;
  produced_ = waitingBytes_ = batchBytes_ = 0;
  runs_.clear();
  inbox_.clear();
  outbox_.clear();
  toWriter_.notify_one();
  toAgent_.notify_all();
}

void Mailbox::end(int exitCode) {
  const std::lock_guard lock(mutex_);
  exitCode_ = exitCode;
  toAgent_.notify_all();
}

void Mailbox::receive(std::chrono::milliseconds heartbeat, uint64_t acknowledged) {
  const std::lock_guard lock(mutex_);
  if (heartbeat > 0ms) {
    heartbeat_ = heartbeat;
    urgent_ = echo_ = true;
    toWriter_.notify_one();
  }
  if (acknowledged > 0) acknowledged_ = acknowledged;
  toAgent_.notify_all();
}

std::shared_ptr<const OpenRun> Mailbox::obey(OpenRun open) {
  const std::lock_guard lock(mutex_);
  const RunId run = open.run;
  return (runs_[run] = {std::make_shared<const OpenRun>(std::move(open))}).open;
}

void Mailbox::obey(Lease lease) {
  const std::lock_guard lock(mutex_);
  const RunId run = lease.run;
  if (!runs_.contains(run)) return;
  inbox_.push_back(std::move(lease));
  refuseIfBroken(run);
}

void Mailbox::obey(const Recall& recall) {
  const std::lock_guard lock(mutex_);
  for (const LeaseId id : recall.leases) {
    if (std::erase_if(inbox_, [&](const Lease& lease) { return lease.id == id; }) > 0) post({id, Returned{}});
  }
  hurry();
}

void Mailbox::obey(const CloseRun& close) {
  const std::lock_guard lock(mutex_);
  for (const Lease& lease : inbox_) {
    if (lease.run == close.run) post({lease.id, Returned{}});
  }
  std::erase_if(inbox_, [&](const Lease& lease) { return lease.run == close.run; });
  runs_.erase(close.run);
  if (current_ == close.run) revoked_ = true;
  hurry();
}

void Mailbox::provide(const std::shared_ptr<const OpenRun>& run,
                      std::shared_ptr<const SnapshotContent> content, std::string problem) {
  const std::lock_guard lock(mutex_);
  const auto found = runs_.find(run->run);
  if (found == runs_.end() || found->second.open != run) return;
  found->second = {run, std::move(content), std::move(problem)};
  refuseIfBroken(run->run);
  toAgent_.notify_all();
}

void Mailbox::refuseIfBroken(RunId run) {
  const std::string& problem = runs_.at(run).problem;
  if (problem.empty()) return;
  for (const Lease& lease : inbox_) {
    if (lease.run == run) post({lease.id, Refused{problem}});
  }
  hurry();
}

std::optional<Mailbox::Batch> Mailbox::nextBatch() {
  std::unique_lock lock(mutex_);
  const auto pressed = [&] { return urgent_ || closing_ || !connected_; };
  // If the wait times out, the empty batch serves as a heartbeat.
  if (toWriter_.wait_for(lock, heartbeat_, [&] { return !outbox_.empty() || pressed(); }))
    toWriter_.wait_for(lock, batchDelay, pressed);
  if (!connected_) return std::nullopt;
  urgent_ = false;
  batchBytes_ = std::exchange(waitingBytes_, 0);
  const bool acknowledge = confirmation_ == Confirmation::asked;
  if (acknowledge) confirmation_ = Confirmation::encoding;
  return Batch{std::exchange(outbox_, {}), acknowledge, std::exchange(echo_, false), closing_, retired_};
}

void Mailbox::encoded(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (!connected_) return;
  const bool wasCongested = congested();
  produced_ += bytes - std::exchange(batchBytes_, 0);
  if (confirmation_ == Confirmation::encoding) {
    confirmation_ = Confirmation::written;
    confirmAt_ = produced_ - waitingBytes_;
  }
  if (wasCongested) toAgent_.notify_all();
}

}  // namespace testd

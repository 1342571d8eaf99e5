#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "player_agent/engine/binding/exposed.h"

namespace testd::engine {

struct Caller;
struct Scope;

/// Throws ScriptError if `count` has reached the limit for one world. `what` names the things counted.
void checkRoom(size_t count, const char* what);

/// Something that a script has started: a task, a timer, a tween or a subscription. Its handle stays usable
/// after it has ended.
class Job : public Exposed {
 public:
  /// Creates a job that belongs to the caller, and records the calling line.
  explicit Job(const Caller& caller);
  /// Like the above, but it goes on after the caller's script has been removed.
  struct Unowned {};
  Job(const Caller& caller, Unowned /*tag*/) : Job(caller) { owned_ = false; }
  /// Creates a job that belongs to the engine, so that removing a script never ends it.
  explicit Job(World& world);

  [[nodiscard]] bool active() const;
  /// Returns whether it was active.
  bool cancel() {
    const bool was = active();
    ended_ = true;
    return was;
  }

  /// See GameObject::serial.
  [[nodiscard]] uint64_t serial() const { return serial_; }
  /// The "file:line" that started the job, or "".
  [[nodiscard]] const std::string& origin() const { return origin_; }
  [[nodiscard]] const std::shared_ptr<Scope>& scope() const { return scope_; }

  /// Releases the job's Lua values. It is called once the job has ended and is not running.
  virtual void release() = 0;

  [[nodiscard]] bool keepsHandle() const override { return false; }

 private:
  std::shared_ptr<Scope> scope_;
  uint64_t serial_;
  std::string origin_;
  bool ended_ = false;
  bool owned_ = true;
};

/// Jobs of one kind, oldest first.
template <class T>
class JobList {
 public:
  /// `plural` names the jobs in the error for having too many.
  explicit JobList(const char* plural) : plural_(plural) {}

  template <class... Arguments>
  std::shared_ptr<T> add(Arguments&&... arguments) {
    if (jobs_.size() >= sweepAt_) sweep();
    checkRoom(jobs_.size(), plural_);
    return jobs_.emplace_back(std::make_shared<T>(std::forward<Arguments>(arguments)...));
  }

  /// Visits the active jobs that were created before `serial`. `visit` may add and cancel jobs.
  template <class Visit>
  void forEachBefore(uint64_t serial, Visit visit) {
    if (jobs_.empty()) return;
    ++visiting_;
    try {
      for (size_t i = 0; i < jobs_.size() && jobs_[i]->serial() < serial; ++i) {
        if (jobs_[i]->active()) visit(*jobs_[i]);
      }
    } catch (...) {
      --visiting_;
      throw;
    }
    --visiting_;
    sweep();
  }

  /// Visits the jobs that are active now.
  template <class Visit>
  void forEach(Visit visit) {
    if (!jobs_.empty()) forEachBefore(jobs_.back()->serial() + 1, visit);
  }

  /// Visits the active jobs that were made after `serial`, and reads none of the older ones. `visit` may
  /// cancel, but it must not add a job or run a script.
  template <class Visit>
  void forEachAfter(uint64_t serial, Visit visit) {
    const auto isOlder = [&](const auto& job) { return job->serial() <= serial; };
    for (auto job = std::partition_point(jobs_.begin(), jobs_.end(), isOlder); job != jobs_.end(); ++job) {
      if ((*job)->active()) visit(**job);
    }
    sweepSometimes();
  }

  /// The serial of the newest job, or zero if there is none.
  [[nodiscard]] uint64_t newestSerial() const { return jobs_.empty() ? 0 : jobs_.back()->serial(); }

  void cancelAll() {
    forEach([](Job& job) { job.cancel(); });
  }

  /// Releases the jobs that have ended, unless a visit is under way.
  void sweep() {
    if (visiting_ > 0) return;
    std::erase_if(jobs_, [](const auto& job) {
      if (job->active()) return false;
      job->release();
      return true;
    });
    sweepAt_ = 2 * jobs_.size() + 64;
    sweepCredit_ = 0;
  }

  /// Sweeps a short list every time and a long one now and then, so that a call takes constant time on
  /// average.
  void sweepSometimes() {
    sweepCredit_ += 64;
    if (sweepCredit_ >= jobs_.size()) sweep();
  }

 private:
  const char* plural_;
  std::vector<std::shared_ptr<T>> jobs_;
  size_t sweepAt_ = 64;
  size_t sweepCredit_ = 0;
  int visiting_ = 0;
};

}  // namespace testd::engine

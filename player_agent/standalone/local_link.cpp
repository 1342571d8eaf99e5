#include "player_agent/standalone/local_link.h"

#include "proto/base/error.h"

namespace testd {

/// The agent's use of the plan and the log. It lasts for as long as a full pipe holds up the console.
class LocalLink::Turn {
 public:
  explicit Turn(LocalLink& link) : link_(link) {
    link_.writing_ = true;
    link_.mutex_.lock();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    link_.mutex_.unlock();
    link_.writing_ = false;
  }

 private:
  LocalLink& link_;
};

LocalLink::LocalLink(Job job, RunLog& log, const Hello& self)
    : run_(std::make_shared<const OpenRun>(job.open)),
      name_(self.name),
      kind_(self.kind()),
      labels_(self.allLabels()),
      log_(log),
      plan_(std::move(job)) {}

std::optional<Work> LocalLink::take() {
  const Turn turn(*this);
  plan_.chooseKinds(
      [&](const StringMap& needs, const auto& /*inUse*/) { return satisfies(labels_, needs) ? kind_ : ""; });
  const Unit* next = plan_.queue().peek({kind_, labels_, name_});
  if (next == nullptr && !plan_.over()) {
    plan_.cut({exitNoVerdict, Error(explainUnfit(plan_.queue().wants(), {labels_}),
                                    "if this machine is fit for those tests, say so with --label KEY=VALUE")
                                  .what()});
  }
  tell(false);
  if (next == nullptr || ended()) return std::nullopt;
  current_ = plan_.take(*next);
  return Work{current_->nextLease(++lastLease_), run_};
}

void LocalLink::send(LeaseEvent event) {
  const Turn turn(*this);
  if (!current_) return;
  const bool done = std::holds_alternative<Done>(event.what);
  // One write carries the last result and this start, so if the process dies the last line names the live
  // test.
  const bool flush = done || std::holds_alternative<Started>(event.what);
  if (done) {
    plan_.release(std::move(current_), true, name_);
  } else {
    plan_.hear(*current_, event, name_);
  }
  tell(flush);
}

void LocalLink::tell(bool flush) {
  if (ended()) return;
  for (News& news : plan_.takeNews()) log_.add(std::move(news));
  if (flush) log_.flush();
  if (log_.failure()) plan_.cut(*log_.failure());
  if (!plan_.over()) return;
  if (current_) plan_.abandon(std::move(current_));
  exitCode_ = log_.finish(plan_.ending());
}

std::optional<int> LocalLink::ended() const {
  const int code = exitCode_;
  return code < 0 ? std::nullopt : std::optional(code);
}

int LocalLink::abandon() {
  return cutShort({exitNoVerdict,
                   "a test could not be stopped, and this run has only one process\n"
                   "  hint: `orkige-testd run` replaces such a player and goes on"});
}

int LocalLink::cutShort(CutShort why) {
  const std::lock_guard lock(mutex_);
  plan_.cut(std::move(why));
  tell(true);
  return exitCode_;
}

std::optional<CutShort> LocalLink::cut() {
  const std::lock_guard lock(mutex_);
  return plan_.ending().cut;
}

void LocalLink::refresh() {
  const std::lock_guard lock(mutex_);
  tell(true);
}

}  // namespace testd

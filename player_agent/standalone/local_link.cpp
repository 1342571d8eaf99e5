#include "player_agent/standalone/local_link.h"

#include "proto/base/error.h"

namespace testd {

LocalLink::LocalLink(OpenRun run, std::vector<std::string> files, RunLog& log, Hello self)
    : run_(std::make_shared<const OpenRun>(std::move(run))),
      files_(std::move(files)),
      self_(std::move(self)),
      log_(log) {}

std::optional<Work> LocalLink::take() {
  const std::lock_guard lock(mutex_);
  // As when the file would not load again after a timeout.
  for (const std::string& name : std::exchange(awaited_, {})) {
    Finished missing{
        name, Verdict::error(Cause::incomplete, "its player ended the work without a result for this test")};
    if (!ended()) hear(missing);
  }
  if (ended()) return std::nullopt;
  recorded_.clear();
  scene_.clear();

  const LeaseId id = current_.id + 1;
  if (nextFile_ < files_.size()) {
    current_ = {.kind = Lease::Kind::file, .file = files_[nextFile_++]};
  } else if (!playTests_.empty()) {
    auto next = playTests_.extract(playTests_.begin());
    current_ = std::move(next.mapped());
    scene_ = next.key().scene;
    awaited_.insert(current_.test);
  } else if (id == 1) {
    current_ = {.kind = Lease::Kind::probe};
  } else {
    finish(std::nullopt);
    return std::nullopt;
  }
  current_.id = id;
  return Work{current_, run_};
}

void LocalLink::send(LeaseEvent event) {
  const std::lock_guard lock(mutex_);
  if (!ended()) std::visit([this](auto& what) { hear(what); }, event.what);
}

void LocalLink::hear(Declared& declared) {
  log_.declared(current_.file, declared.tests);
  const uint64_t digest = namesDigest(declared.tests);
  uint32_t index = 0;
  for (Declaration& test : declared.tests) {
    if (!test.selected) continue;
    if (!test.plays()) {
      awaited_.insert(std::move(test.name));
      continue;
    }
    playTests_[{test.priority, test.scene, nextFile_, index++}] = {.kind = Lease::Kind::play,
                                                                   .file = current_.file,
                                                                   .test = std::move(test.name),
                                                                   .namesDigest = digest};
  }
}

// One write carries the last result and this start, so if the process dies the last line names the live test.
void LocalLink::hear(Started& started) {
  if (recorded_.contains(started.name)) return;
  log_.add(StartRecord{current_.file, std::move(started.name), self_.name});
  flush();
}

void LocalLink::hear(Finished& finished) {
  if (auto name = awaited_.extract(finished.name)) {
    recorded_.insert(std::move(name));
  } else if (!recorded_.insert(finished.name).second) {
    return;
  }
  log_.add(
      TestRecord{current_.file, std::move(finished.name), std::move(finished.verdict), self_.name, scene_});
}

void LocalLink::hear(Refused& refused) {
  finish(CutShort{refused.projectAtFault ? exitBadInput : exitNoVerdict, refused.message});
}

void LocalLink::flush() {
  log_.flush();
  if (log_.failure()) finish(log_.failure());
}

void LocalLink::finish(std::optional<CutShort> cut) {
  if (!ended()) exitCode_ = log_.finish(std::move(cut), awaited_.size() + playTests_.size(), self_.kind());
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
  finish(std::move(why));
  return exitCode_;
}

void LocalLink::refresh() {
  const std::lock_guard lock(mutex_);
  if (!ended()) flush();
}

}  // namespace testd

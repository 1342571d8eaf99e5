#include <spdlog/spdlog.h>
#include <unistd.h>

#include "orchestrator/cli/commands/suite_run.h"
#include "orchestrator/cli/watch/folder_watch.h"
#include "orchestrator/cli/watch/ignored_files.h"
#include "orchestrator/run/failures/failure_file.h"
#include "orchestrator/run/history/network_folder.h"
#include "proto/base/folders.h"
#include "proto/base/log_commands.h"
#include "proto/base/text.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

/// A round starts once nothing has changed for this long.
constexpr auto debounce = std::chrono::milliseconds(50);
/// The user gets a notice once continuous changes have delayed a round for this long.
constexpr double patienceMs = 2000;
/// Changed files run first. With more of them than this, that gains nothing.
constexpr size_t maxChangesKept = 10'000;

std::vector<fs::path> outputsOf(const RunOptions& options) {
  const fs::path state = stateFolder(options.output.artifact.stateDir);
  std::vector<fs::path> outputs{options.output.artifact.report,
                                options.reports.junit,
                                options.reports.html,
                                options.reports.coverage,
                                environmentValue("GITHUB_STEP_SUMMARY"),
                                environmentValue("TMPDIR"),
                                state};
  if (state.empty()) return outputs;
  // The state folder may be the project's folder itself, so its files are also listed one by one.
  for (const char* name : {"runs", "digests", FailureFile::folderName, "tidied", "history.db",
                           "history.db-wal", "history.db-shm", "history.db-journal"})
    outputs.push_back(state / name);
  return outputs;
}

CancelReason cutBy(const std::string& change) {
  return {exitNoVerdict, "this round was cut short by a change to " + change};
}

bool areAlike(const PlayerOptions& a, const PlayerOptions& b) {
  return std::tie(a.count, a.engine, a.labels, a.heartbeatTimeoutSeconds, a.connectTimeoutSeconds) ==
         std::tie(b.count, b.engine, b.labels, b.heartbeatTimeoutSeconds, b.connectTimeoutSeconds);
}

class Watcher {
 public:
  Watcher(const RunOptions& first, const fs::path& folder)
      : project_(first.suite.project),
        terminal_(Terminal::detect(STDOUT_FILENO, first.output.colour)),
        ignored_(folder, outputsOf(first)),
        files_(loop_, folder,
               {.ignores = [this](const std::string& path) { return ignored_.contains(path); },
                .changed = [this](const std::string& path) { changed(path); },
                .added = [this](const fs::path& added) { noteFileSystem(added); },
                .failed = [this](const Error& why) { end(CancelReason::byError(why)); }}) {}

  int run(const std::function<RunOptions()>& readOptions) {
    while (!ended_) {
      round(readOptions);
      if (!ended_) warnOfSharedFolder();
      if (!ended_ && !saved_) say(fmt::format("watching {} for changes; Ctrl-C ends", printable(project_)));
      loop_.run([&] { return ended_ || (saved_ && !settling_); });
      if (ended_) break;
      say("\nchanged: " + printable(saved_.value_or("")) + (savedOthers_ ? " and more" : ""));
      saved_.reset();
      savedOthers_ = false;
    }
    dismissPlayers();
    if (ended_->exitCode < exitSignalBase) complain(ended_->reason);
    return ended_->exitCode;
  }

 private:
  void round(const std::function<RunOptions()>& readOptions) {
    try {
      RunOptions options = readOptions();
      spdlog::set_level(spdlog::level::from_str(options.suite.logLevel));
      bool onlyFailures = false;
      const LocalRunner runner = [&](const PlayerOptions& players, const std::string& name,
                                     const std::function<Job()>& makeJob, RunLog& log) {
        Job job = makeJob();
        const Selection& selection = job.open.settings.selection;
        onlyFailures = !selection.exact.empty() && selection != options.suite.settings.selection;
        return play(players, name, std::move(job), log);
      };
      int exitCode = runSuite(options, runner);
      if (onlyFailures && (exitCode == exitPassed || exitCode == exitNoTests) && !saved_ && !ended_) {
        say("\nnone of those fails now, so the whole suite follows");
        options.failed = false;
        exitCode = runSuite(options, runner);
      }
      if (saved_ || ended_) return;
      if (ranToItsEnd(exitCode)) untested_.clear();
      // The core starts no more players once several have died, so the next round needs a new core.
      if (exitCode == exitNoVerdict) dismissPlayers();
    } catch (const Error& error) {
      complain(error.what());
    }
  }

  int play(const PlayerOptions& wanted, const std::string& name, Job job, RunLog& log) {
    if (log.failure()) return log.finish({log.failure()});
    if (!areAlike(wanted, playerOptions_)) dismissPlayers();
    if (ended_) return log.finish({ended_});
    if (saved_) return log.finish({cutBy(*saved_)});
    try {
      if (!players_) players_.emplace(loop_, playerOptions_ = wanted);
    } catch (const Error& error) {
      return log.finish({CancelReason::byError(error)});
    }
    for (const std::string& file : job.files) {
      if (untested_.contains(file)) job.changed.insert(validUtf8(file));
    }
    return players_->execute(name, std::move(job), log);
  }

  void changed(const std::string& path) {
    const std::string shown = path.empty() ? "more files than the kernel could list" : path;
    if (untested_.size() < maxChangesKept) untested_.insert(path);
    savedOthers_ = savedOthers_ || (saved_ && *saved_ != shown);
    if (players_) players_->cancel(cutBy(shown));
    if (!saved_) sinceSaved_ = Stopwatch();
    if (sinceSaved_ && sinceSaved_->ms() > patienceMs) {
      sinceSaved_.reset();
      say(printable(shown) + " keeps changing; the next round starts once it stops");
    }
    saved_ = shown;
    settling_ = loop_.every(debounce, [this] { settling_.reset(); });
  }

  void noteFileSystem(const fs::path& folder) {
    if (sharedFolder_.empty() && history::isOnNetwork(folder)) sharedFolder_ = folder;
  }

  /// Call this after a round, so that the round's output does not scroll the warning out of sight.
  void warnOfSharedFolder() {
    if (sharedFolder_.empty() || std::exchange(warnedOfSharedFolder_, true)) return;
    writeAll(STDERR_FILENO,
             withoutLogCommands(fmt::format(
                 "warning: {} is on a shared file system (such as 9p, FUSE, NFS or CIFS), so --watch may "
                 "not see a save that is made from another machine or from the host\n"
                 "  hint: keep the project on this system's own disk; under WSL 2 that is not /mnt/c\n",
                 printable(sharedFolder_.native()))));
  }

  void end(const CancelReason& why) {
    if (!ended_) ended_ = why;
    if (players_) players_->cancel(why);
  }

  void dismissPlayers() {
    if (players_) players_->stop(/*patient=*/false);
    players_.reset();
  }

  void say(const std::string& text) const {
    writeAll(STDOUT_FILENO, withoutLogCommands(terminal_.paint(Terminal::bold, text) + "\n"));
  }

  static void complain(const std::string& text) {
    writeAll(STDERR_FILENO, "error: " + printableLines(text) + "\n");
  }

  const std::string project_;
  const Terminal terminal_;
  const IgnoredFiles ignored_;
  EventLoop loop_;
  EventLoop::Watch signals_ = onInterruption(loop_, [this](const CancelReason& why) { end(why); });
  std::optional<LocalPlayers> players_;
  PlayerOptions playerOptions_;
  /// The files that have changed since the last completed round.
  std::set<std::string> untested_;
  /// The latest change since this round began.
  std::optional<std::string> saved_;
  bool savedOthers_ = false;
  /// Measures the time since the round's first change. It is cleared once the user has had a notice.
  std::optional<Stopwatch> sinceSaved_;
  EventLoop::Watch settling_;
  std::optional<CancelReason> ended_;
  /// The first folder of the project in which inotify may miss changes.
  fs::path sharedFolder_;
  bool warnedOfSharedFolder_ = false;
  FolderWatch files_;
};

}  // namespace

int watchSuite(const RunOptions& first, const std::function<RunOptions()>& readOptions) {
  return Watcher(first, openProject(first.suite.project).folder()).run(readOptions);
}

}  // namespace testd

#include "orchestrator/run/history/history.h"

#include <spdlog/spdlog.h>

#include <future>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "orchestrator/project/project_digest.h"
#include "orchestrator/run/history/database.h"
#include "orchestrator/run/history/gatherer.h"
#include "orchestrator/run/history/network_folder.h"
#include "proto/base/error.h"
#include "proto/base/text.h"

namespace testd {

using history::Database;
using history::IfMissing;

/// The state that is shared by the copies of a History and by their recorders.
class History::Shared {
 public:
  Shared(std::filesystem::path file, const Bounds& bounds) : file_(std::move(file)), bounds_(bounds) {}

  [[nodiscard]] bool keepsHistory() const { return !file_.empty(); }

  /// Returns nothing if the file does not exist.
  [[nodiscard]] std::optional<Database> open() const {
    std::error_code ignored;
    if (std::filesystem::status(file_, ignored).type() == std::filesystem::file_type::not_found) return {};
    return Database(file_, IfMissing::fail);
  }

  /// Keeps the database open for the next `store`, because opening takes as long as storing.
  void keepOpen(Database database) {
    const std::lock_guard lock(mutex_);
    cached_ = std::move(database);
  }

  void store(const history::RunRows& run) {
    Database database = openForWriting();
    database.store(run);
    if (database.needsMaintenance()) database.maintain(bounds_);
  }

  [[nodiscard]] Error explain(const SQLite::Exception& failure) const {
    const std::string name = printable(file_.string());
    if (history::isDamaged(failure)) {
      return Error(
          fmt::format("the history {} is damaged", name),
          "move it away, with its -wal and -shm files, to start a new one; no verdict depends on it");
    }
    const std::string networkHint = history::isOnNetwork(file_.parent_path())
                                        ? "it is on a network file system, which has to be writable and "
                                          "support file locks; or use a --state-dir on a local disk"
                                        : "";
    if (history::isBusy(failure))
      return Error(fmt::format("gave up waiting for the history {}: it is locked", name), networkHint);
    return Error(fmt::format("cannot use the history {}: {}", name, failure.getErrorStr()),
                 !networkHint.empty()
                     ? networkHint
                     : "check that its folder is writable and its disk has room, or use another --state-dir");
  }

  /// Runs `work` and logs any exception that it throws. A persistent problem is logged only once.
  template <class Work>
  void logFailures(const Work& work) {
    try {
      work();
    } catch (const SQLite::Exception& failure) {
      warn(explain(failure).what(), /*persistent=*/!history::isBusy(failure));
    } catch (const std::exception& error) {
      warn(error.what(), /*persistent=*/true);
    }
  }

 private:
  Database openForWriting() {
    std::unique_lock lock(mutex_);
    std::optional<Database> cached = std::exchange(cached_, std::nullopt);
    lock.unlock();
    if (cached && !cached->moved()) return std::move(*cached);
    cached.reset();
    // If this fails, opening the file fails too, and reports the problem.
    std::error_code ignored;
    std::filesystem::create_directories(file_.parent_path(), ignored);
    return {file_, IfMissing::create};
  }

  void warn(const std::string& message, bool persistent) {
    const std::lock_guard lock(mutex_);
    if (!persistent || logged_.insert(message).second) spdlog::warn("{}", message);
  }

  const std::filesystem::path file_;
  const Bounds bounds_;
  std::mutex mutex_;
  std::set<std::string> logged_;
  std::optional<Database> cached_;
};

class History::Recorder final : public history::Gatherer {
 public:
  Recorder(std::shared_ptr<Shared> shared, std::shared_ptr<const Content> project)
      : shared_(std::move(shared)), project_(std::move(project)) {}

  void record(const Record& record) override {
    Gatherer::record(record);
    if (std::holds_alternative<MetaRecord>(record) && project_ && shared_->keepsHistory()) {
      digest_ = std::async(std::launch::async, [project = std::move(project_)] {
        return projectDigest(*project, MediaFiles::named).raw();
      });
    }
    if (!std::holds_alternative<SummaryRecord>(record) || !shared_->keepsHistory()) return;
    shared_->logFailures([&] {
      auto run = finish(digest_.valid() ? digest_.get() : "");
      if (!run) return;
      // The run is stored while the players shut down, which takes about as long.
      storing_ = std::jthread(
          [this, rows = std::move(*run)] { shared_->logFailures([&] { shared_->store(rows); }); });
    });
  }

 private:
  std::shared_ptr<Shared> shared_;
  std::shared_ptr<const Content> project_;
  std::future<std::string> digest_;
  std::jthread storing_;
};

History::History(std::filesystem::path file, const Bounds& bounds)
    : shared_(std::make_shared<Shared>(std::move(file), bounds)) {}

Durations History::durations(const std::string& project) const {
  Durations found;
  shared_->logFailures([&] {
    auto database = shared_->open();
    if (!database) return;
    found = database->durations(validUtf8(project));
    shared_->keepOpen(std::move(*database));
  });
  return found;
}

std::unique_ptr<Reporter> History::recorder(std::shared_ptr<const Content> project) const {
  return std::make_unique<Recorder>(shared_, std::move(project));
}

HistoryAnswer History::ask(const HistoryQuery& query) const {
  try {
    auto database = shared_->open();
    if (!database) return {};
    return database->ask({.project = validUtf8(query.project), .limit = query.limit});
  } catch (const SQLite::Exception& failure) {
    throw shared_->explain(failure);
  }
}

void History::trim(const Bounds& bounds) const {
  shared_->logFailures([&] {
    if (auto database = shared_->open()) database->maintain(bounds);
  });
}

}  // namespace testd

#include <fmt/core.h>
#include <unistd.h>

#include <cmath>
#include <map>

#include "orchestrator/engines/bridge.h"
#include "orchestrator/engines/engine_command.h"
#include "orchestrator/engines/engine_options.h"
#include "orchestrator/engines/engine_process.h"
#include "orchestrator/engines/report_tail.h"
#include "orchestrator/engines/stock_results.h"
#include "orchestrator/project/discovery.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/content/snapshot_content.h"
#include "proto/project/project.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

/// The headless player answers --version in milliseconds. If it misses this limit, its report identifies it.
constexpr double versionSeconds = 2;
/// How long a player has to exit after it has written its summary.
constexpr double lingerSeconds = 5;

InputError notStock(const std::string& command) {
  return InputError("--stock-player names '" + command + "', which is our own headless player",
                    "give that one to --player; --stock-player takes the orkige_player that Orkige builds");
}

void requireStockCanOpen(const Manifest& manifest) {
  if (manifest.file.empty()) {
    throw InputError("the project has no project.orkproj, and Orkige's own player needs one, even for tests",
                     "add a manifest with a <MainScene>, or run on the headless player");
  }
  if (manifest.mainScene.empty()) {
    throw InputError(
        manifest.file + " names no main scene, and Orkige's own player needs one, even for tests",
        "add <MainScene>scenes/main.oscene</MainScene>, or run on the headless player");
  }
}

/// Empty folders for one process, removed afterwards.
class Workspace {
 public:
  explicit Workspace(fs::path path) : path_(std::move(path)) {
    fs::create_directories(reports());
    fs::create_directories(progress());
    fs::create_directories(working());
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path reports() const { return path_ / "report"; }
  [[nodiscard]] fs::path progress() const { return path_ / "progress"; }
  /// The player looks for a scene in its working folder before the project, and it writes its logs there.
  [[nodiscard]] fs::path working() const { return path_ / "work"; }

 private:
  fs::path path_;
};

/// Runs each leased file in a new stock player.
class StockBridge final : public Bridge {
 public:
  StockBridge(const BridgeOptions& options, const fs::path& scratch)
      : Bridge(options, stockEngine),
        scratch_(scratch),
        command_(engineCommand(options.stockPlayer, "--stock-player")) {}
  StockBridge(const StockBridge&) = delete;
  StockBridge& operator=(const StockBridge&) = delete;
  ~StockBridge() override {
    std::error_code ignored;
    fs::remove_all(copies(), ignored);
  }

 private:
  /// A run's project, prepared for the stock player.
  struct Opened {
    std::string project;
    std::set<std::string> files;
    /// Holds the project's files, if they came as a snapshot.
    fs::path copy;
  };

  [[nodiscard]] fs::path copies() const { return scratch_ / ("projects-" + std::to_string(::getpid())); }

  /// The link drops its reference to a run when the run closes, which leaves ours as the only one.
  void forgetClosedRuns() {
    std::erase_if(runs_, [](const auto& run) {
      std::error_code ignored;
      if (run.first.use_count() == 1 && !run.second.copy.empty()) fs::remove_all(run.second.copy, ignored);
      return run.first.use_count() == 1;
    });
  }

  void idle() override {
    forgetClosedRuns();
    daemons_.drain();
  }

  void take(const Work& work) override {
    if (!runs_.contains(work.run)) runs_.emplace(work.run, open(work));
    if (work.lease.kind == Lease::Kind::file) {
      runFile(work.lease, work.run->settings, runs_.at(work.run));
    } else if (work.lease.kind != Lease::Kind::probe) {
      throw InputError("a stock player can only run whole files");
    }
  }

  Opened open(const Work& work) {
    forgetClosedRuns();
    if (saysHeadless()) throw notStock(options_.stockPlayer);
    requireSupported(stockEngine, work.run->settings, "the stock player " + options_.dial.name);
    const Project project = openProject(work);
    requireStockCanOpen(project.manifest);
    const std::string& manifest = project.manifest.file;
    Opened opened;
    fs::path folder = project.folder();
    if (work.content) {
      folder = opened.copy = copies() / std::to_string(++processes_);
      fs::create_directories(copies());
      work.content->checkOut(folder);
    }
    opened.project = manifest == "project.orkproj" ? folder : folder / manifest;
    for (const std::string& file : discoverTests(*project.content).files)
      opened.files.insert(validUtf8(file));
    return opened;
  }

  [[nodiscard]] fs::path nextFolder() {
    return scratch_ / ("stock-" + std::to_string(::getpid()) + "-" + std::to_string(++processes_));
  }

  [[nodiscard]] ChildSpec specFor(const std::vector<std::string>& arguments, StringMap environment,
                                  const Workspace& workspace) const {
    ChildSpec spec{
        .arguments = command_, .environment = std::move(environment), .folder = workspace.working()};
    spec.arguments.insert(spec.arguments.end(), arguments.begin(), arguments.end());
    spec.environment["ORKIGE_TEST_REPORT_DIR"] = workspace.reports();
    spec.environment["ORKIGE_PROGRESS_DIR"] = workspace.progress();
    spec.environment["PWD"] = spec.folder;
    spec.environment.merge(absoluteSearchPaths());
    // At this level Ogre logs only warnings and errors, and not each resource that it loads.
    if (environmentValue("OGRE_MIN_LOGLEVEL").empty()) spec.environment["OGRE_MIN_LOGLEVEL"] = "3";
    return spec;
  }

  bool saysHeadless() {
    const Workspace workspace(nextFolder());
    StockLog log;
    EngineProcess process(specFor({"--version"}, {}, workspace), daemons_,
                          std::bind_front(&StockLog::feed, &log));
    std::optional<ChildExit> exit;
    while (!exit && !stopping() && process.silentSeconds() < versionSeconds) exit = process.step();
    process.stop(/*finished=*/exit.has_value());
    log.finish();
    // Match strictly, because Orkige's usage text or a wrapper's output may also contain "headless".
    if (!exit || exit->code != 0) return false;
    const std::string output = log.tail();
    for (const std::string_view line : split(output, '\n')) {
      if (line.starts_with("orkige_player ") && line.find("headless") != std::string_view::npos) return true;
    }
    return false;
  }

  void runFile(const Lease& lease, const RunSettings& settings, const Opened& opened) {
    if (lease.confirmStarts) {
      link_->send({lease.id, Started{}});
      link_->confirm();
    }
    const Workspace workspace(nextFolder());
    ReportTail report(workspace.reports());
    StockLog log;
    StockResults results(lease, settings, opened.files, log,
                         [this](LeaseEvent event) { link_->send(std::move(event)); });
    EngineProcess process(specFor({"--project", opened.project, "--run-tests", "--test-filter",
                                   stockFilter(lease.file, settings.selection)},
                                  settings.environment, workspace),
                          daemons_, std::bind_front(&StockLog::feed, &log));
    const auto pass = [&](std::vector<Record> records) {
      if (report.isOurs()) throw notStock(options_.stockPlayer);
      if (!records.empty()) process.received();
      results.receive(std::move(records));
    };

    std::optional<ChildExit> exit;
    const auto patience = [&] {
      return std::min(settings.timeoutSeconds, results.summarised() ? lingerSeconds : HUGE_VAL);
    };
    while (!exit && process.silentSeconds() < patience()) {
      if (stopping() || link_->revoked()) return;
      exit = process.step();
      pass(report.read());
    }
    process.stop(/*finished=*/exit || results.summarised());
    log.finish();
    pass(report.finish());
    const StockEnd end{exit, report.damage()};
    results.requireStarted(end, quotedCommand(command_));
    results.close(end);
  }

  fs::path scratch_;
  std::vector<std::string> command_;
  Daemons daemons_;
  std::map<std::shared_ptr<const OpenRun>, Opened> runs_;
  size_t processes_ = 0;
};

}  // namespace

int runBridge(const BridgeOptions& options) {
  return serveAsBridge(
      options, [&](const fs::path& scratch) { return std::make_unique<StockBridge>(options, scratch); });
}

}  // namespace testd

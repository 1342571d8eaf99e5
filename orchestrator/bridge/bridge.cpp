#include "orchestrator/bridge/bridge.h"

#include <unistd.h>

#include <atomic>
#include <thread>

#include "orchestrator/bridge/report_tail.h"
#include "orchestrator/bridge/stock_process.h"
#include "orchestrator/bridge/stock_results.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/base/version.h"
#include "proto/project/discovery.h"
#include "proto/project/project.h"
#include "proto/wire/link.h"
#include "proto/wire/live_slot.h"

namespace testd {
namespace {

namespace fs = std::filesystem;

constexpr int exitNoDisplay = 77;
/// Our player answers in milliseconds. If it is ever later than this, its report gives it away.
constexpr double versionSeconds = 2;
constexpr double orphanNewsMs = 1000;
constexpr auto idleStep = std::chrono::milliseconds(2);

std::atomic<int> stopSignal = 0;

InputError notStock(const std::string& command) {
  return InputError("--stock-player names '" + command + "', which is our own headless player",
                    "give that one to --player; --stock-player takes the orkige_player that Orkige builds");
}

/// An empty folder for one process, removed afterwards.
class Workspace {
 public:
  explicit Workspace(fs::path path) : path_(std::move(path)) {
    fs::create_directories(reports());
    fs::create_directories(progress());
  }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  [[nodiscard]] fs::path reports() const { return path_ / "report"; }
  [[nodiscard]] fs::path progress() const { return path_ / "progress"; }

 private:
  fs::path path_;
};

class Bridge {
 public:
  Bridge(const BridgeOptions& options, fs::path scratch)
      : options_(options),
        scratch_(std::move(scratch)),
        command_(stockCommand(options.stockPlayer)),
        link_(dialOrchestrator(options.address, {.name = options.name,
                                                 .engine = "stock",
                                                 .engineVersion = "orkige_player",
                                                 .architecture = architecture()})) {}

  int serve() {
    while (!stopping()) {
      if (const auto work = link_->congested() ? std::nullopt : link_->take()) {
        take(*work);
      } else {
        std::this_thread::sleep_for(idleStep);
      }
    }
    return stopSignal != 0 ? exitSignalBase + stopSignal : link_->ended().value_or(exitNoVerdict);
  }

 private:
  [[nodiscard]] bool stopping() const { return stopSignal != 0 || link_->ended(); }

  void take(const Work& work) {
    const Stopwatch clock;
    try {
      if (openRun_ != work.run->run) open(*work.run);
      if (work.lease.kind == Lease::Kind::file) {
        runFile(work.lease, work.run->settings);
      } else if (work.lease.kind != Lease::Kind::probe) {
        throw InputError("a stock player can only run whole files");
      }
    } catch (const std::exception& error) {
      link_->send({work.lease.id, Refused{error.what(), exitCodeFor(error) == exitBadInput}});
    }
    // A lease that was broken off stays open, so that it runs elsewhere.
    if (!stopping()) link_->send({work.lease.id, Done{clock.ms()}});
  }

  void open(const OpenRun& run) {
    if (saysHeadless()) throw notStock(options_.stockPlayer);
    const Project project = openProject(run.project);
    const bool usualName = project.manifest.file == "project.orkproj";
    project_ = usualName ? project.location.parent_path() : project.location;
    files_.clear();
    for (const std::string& file : discoverTests(*project.content).files) files_.insert(validUtf8(file));
    openRun_ = run.run;
  }

  [[nodiscard]] fs::path nextFolder() {
    return scratch_ / ("stock-" + std::to_string(::getpid()) + "-" + std::to_string(++processes_));
  }

  [[nodiscard]] ChildSpec specFor(const std::vector<std::string>& arguments, StringMap environment,
                                  const Workspace& workspace) const {
    ChildSpec spec{.arguments = command_, .environment = std::move(environment)};
    spec.arguments.insert(spec.arguments.end(), arguments.begin(), arguments.end());
    spec.environment["ORKIGE_TEST_REPORT_DIR"] = workspace.reports();
    spec.environment["ORKIGE_PROGRESS_DIR"] = workspace.progress();
    return spec;
  }

  bool saysHeadless() {
    const Workspace workspace(nextFolder());
    StockProcess process(specFor({"--version"}, {}, workspace));
    std::optional<ChildExit> exit;
    while (!exit && !stopping() && process.silentSeconds() < versionSeconds) exit = process.step();
    process.stop();
    // Orkige's usage text or a wrapper's chatter may hold the word too.
    if (!exit || exit->code != 0) return false;
    for (const std::string_view line : split(process.lastWords(), '\n')) {
      if (line.starts_with("orkige_player ") && line.find("headless") != std::string_view::npos) return true;
    }
    return false;
  }

  void runFile(const Lease& lease, const RunSettings& settings) {
    const Workspace workspace(nextFolder());
    ReportTail report(workspace.reports());
    StockResults results(lease, settings, files_,
                         [this](LeaseEvent event) { link_->send(std::move(event)); });
    StockProcess process(specFor(
        {"--project", project_, "--run-tests", "--test-filter", stockFilter(lease.file, settings.selection)},
        settings.environment, workspace));
    const auto pass = [&](std::vector<Record> records) {
      if (report.isOurs()) throw notStock(options_.stockPlayer);
      if (!records.empty()) process.heard();
      for (Record& record : records) results.hear(std::move(record));
    };

    std::optional<ChildExit> exit;
    while (!exit && process.silentSeconds() < settings.timeoutSeconds) {
      if (stopping()) return;
      exit = process.step();
      pass(report.read());
    }
    process.stop();
    pass(report.finish());
    if (exit && exit->code == exitNoDisplay) {
      const std::string words(trim(process.lastWords()));
      throw Error("the stock player has no display (it exited with code 77)" +
                      (words.empty() ? "" : "\nthe end of its output:\n" + words),
                  "give it one with --stock-player " + shellQuote("xvfb-run -a " + quotedCommand()) +
                      ", or set ORKIGE_RENDERSYSTEM=null to draw nothing");
    }
    results.close({exit, process.lastWords(), report.damage()});
  }

  [[nodiscard]] std::string quotedCommand() const {
    std::vector<std::string> words;
    words.reserve(command_.size());
    for (const std::string& word : command_) words.push_back(shellQuote(word));
    return join(words, " ");
  }

  const BridgeOptions& options_;
  fs::path scratch_;
  std::vector<std::string> command_;
  std::unique_ptr<Link> link_;
  std::optional<RunId> openRun_;
  std::string project_;
  std::set<std::string> files_;
  size_t processes_ = 0;
};

/// Removes the folder of a launcher that was killed. Each bridge tries, and the last one finds it empty.
void clearAfterLauncher(const BridgeOptions& options) {
  // The link may break a moment before the signal comes.
  for (const Stopwatch clock; stopSignal == 0 && clock.ms() < orphanNewsMs;)
    std::this_thread::sleep_for(idleStep);
  if (stopSignal != bridgeOrphanSignal) return;
  std::error_code ignored;
  const fs::path socket = options.address.substr(options.address.find(':') + 1);
  if (socket.parent_path() == options.scratch) fs::remove(socket, ignored);
  fs::remove(options.scratch, ignored);
}

}  // namespace

int runBridge(const BridgeOptions& options) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, bridgeOrphanSignal}) {
    (void)std::signal(signal, [](int number) { stopSignal = number; });
  }
  // A stock player never says which test is live, so the slot is closed unused.
  LiveSlot::inherit();
  if (options.scratch.empty()) {
    const TempFolder folder;
    return Bridge(options, folder.path()).serve();
  }
  const int exitCode = Bridge(options, options.scratch).serve();
  if (exitCode != exitPassed) clearAfterLauncher(options);
  return exitCode;
}

}  // namespace testd

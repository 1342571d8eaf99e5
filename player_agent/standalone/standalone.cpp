#include "player_agent/standalone/standalone.h"

#include <unistd.h>

#include <csignal>
#include <thread>

#include "player_agent/standalone/local_link.h"
#include "proto/base/error.h"
#include "proto/base/text.h"
#include "proto/console/console.h"
#include "proto/project/discovery.h"

namespace testd {
namespace {

constexpr const char* playerName = "standalone";

/// Waits for SIGINT and SIGTERM on a thread of its own, since the one that runs Lua may be in a loop.
class Interruptions {
 public:
  explicit Interruptions(LocalLink& link) {
    sigemptyset(&signals_);
    sigaddset(&signals_, SIGINT);
    sigaddset(&signals_, SIGTERM);
    ::pthread_sigmask(SIG_BLOCK, &signals_, &before_);
    thread_ = std::thread([this, &link] {
      const timespec refreshEvery{0, 100'000'000};
      for (;;) {
        const int signal = ::sigtimedwait(&signals_, nullptr, &refreshEvery);
        if (leaving_) return;
        if (signal > 0) ::_exit(link.cutShort(CutShort::bySignal(signal)));
        link.refresh();
      }
    });
  }
  Interruptions(const Interruptions&) = delete;
  Interruptions& operator=(const Interruptions&) = delete;
  ~Interruptions() {
    leaving_ = true;
    ::pthread_kill(thread_.native_handle(), SIGINT);
    thread_.join();
    ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
  }

 private:
  sigset_t signals_{};
  sigset_t before_{};
  std::atomic<bool> leaving_ = false;
  std::thread thread_;
};

struct Collector final : Reporter {
  void record(const Record& record) override {
    if (const auto* test = std::get_if<TestRecord>(&record)) results.push_back(*test);
  }
  std::vector<TestRecord> results;
};

}  // namespace

int runStandalone(Host& host, const StandaloneOptions& options, const std::function<void(Agent&)>& loop) {
  const std::time_t started = std::time(nullptr);
  const Project project = openProject(options.project);
  Discovery found = discoverTests(*project.content);
  auto artifact = std::make_unique<Artifact>(options.artifact, started);
  Console console({.terminal = Terminal::detect(STDOUT_FILENO, options.colour),
                   .quiet = options.quiet,
                   .verbose = options.verbose,
                   .project = options.project,
                   .command = options.command + " --project " + shellQuote(options.project),
                   .report = artifact->path(),
                   .runner = "this process"},
                  project.content);
  RunLog log(std::move(artifact), console, options.exitPolicy);
  log.begin(project, found, options.settings, started);

  LocalLink link({1, project.location, options.settings}, std::move(found.files), log,
                 helloFrom(host, playerName));
  const Interruptions interruptions(link);
  Agent agent(host, link, options.frameless ? Agent::Frames::refused : Agent::Frames::played);
  loop(agent);
  return link.cutShort({exitNoVerdict, "the engine left its loop before the tests had finished"});
}

std::vector<TestRecord> runTestFile(Host& host, const std::string& project, const std::string& file,
                                    const RunSettings& settings) {
  Collector collected;
  RunLog log(nullptr, collected, {});
  LocalLink link({1, project, settings}, {file}, log, helloFrom(host, playerName));
  Agent agent(host, link, Agent::Frames::refused);
  while (agent.poll() != Agent::Poll::finished) continue;
  return std::move(collected.results);
}

}  // namespace testd

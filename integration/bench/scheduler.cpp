// Runs the real Scheduler against simulated players on a simulated clock, and prints the outcome as JSON.
#include "orchestrator/schedule/scheduler.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <limits>
#include <numeric>
#include <queue>
#include <random>
#include <stdexcept>

#include "proto/base/stopwatch.h"

namespace testd {
namespace {

constexpr size_t testsPerFile = 100;
constexpr double declaringMs = 0.5;
constexpr double estimateError = 0.3;
constexpr double never = std::numeric_limits<double>::max();

struct Setup {
  size_t tests = 0;
  size_t players = 0;
  /// Further players, of a kind that the run does not use.
  size_t bystanders = 0;
  double medianMs = 0;
  double roundTripMs = 0;
};

/// Play-mode tests, so that each is a unit of its own. A file and a test are each named by their number.
class Suite {
 public:
  explicit Suite(const Setup& setup) : lengths_(setup.tests) {
    std::lognormal_distribution<double> spread(0, 1);
    for (double& ms : lengths_) ms = setup.medianMs * spread(random_);
  }

  Job job() {
    Job job{.open = {.run = 1}, .longestFirst = true};
    for (size_t test = 0; test < lengths_.size(); ++test) {
      if (test % testsPerFile == 0) {
        job.files.push_back(fmt::format("tests/{}.test.lua", test / testsPerFile));
        job.durations[job.files.back()] = declaringMs;
      }
      const double error = random_() % 2 == 0 ? estimateError : -estimateError;
      job.durations[testKey(job.files.back(), std::to_string(test))] = lengths_[test] * (1 + error);
    }
    return job;
  }

  [[nodiscard]] double lengthOf(const Lease& lease) const {
    return lease.kind == Lease::Kind::play ? lengths_.at(std::stoul(lease.test)) : declaringMs;
  }

  [[nodiscard]] std::vector<LeaseEvent> reportOn(const Lease& lease) const {
    std::vector<LeaseEvent> events{{lease.id, Finished{lease.test}}, {lease.id, Done{lengthOf(lease)}}};
    if (lease.kind == Lease::Kind::play) return events;
    auto& declared = events.front().what.emplace<Declared>();
    const size_t first = std::stoul(lease.file.substr(lease.file.find('/') + 1)) * testsPerFile;
    for (size_t test = first; test < std::min(first + testsPerFile, lengths_.size()); ++test)
      declared.tests.push_back({std::to_string(test), "main.oscene"});
    return events;
  }

  /// No schedule beats an even share of the tests, or the longest of them.
  [[nodiscard]] double lowerBoundMs(size_t players) const {
    return std::max(std::accumulate(lengths_.begin(), lengths_.end(), 0.0) / static_cast<double>(players),
                    *std::max_element(lengths_.begin(), lengths_.end()));
  }

 private:
  std::mt19937_64 random_;
  std::vector<double> lengths_;
};

/// One direction of every player's link. The delay is the same for all, so messages arrive as they were sent.
template <class Message>
struct Wire {
  std::queue<std::pair<double, Message>> messages;

  [[nodiscard]] double due() const { return messages.empty() ? never : messages.front().first; }
  Message receive() {
    Message message = std::move(messages.front().second);
    messages.pop();
    return message;
  }
};

/// Players report each unit by itself, where a real one would batch the quick ones.
class Simulation {
 public:
  explicit Simulation(const Setup& setup)
      : setup_(setup), suite_(setup), leases_(setup.players), passed_(setup.tests) {}

  void run() {
    for (PlayerId id = 0; id < setup_.players + setup_.bystanders; ++id) {
      const char* engine = id < setup_.players ? "headless" : stockEngine;
      scheduler_.handle(Joined{id, {.name = fmt::format("player{}", id), .engine = engine, .hasJolt = true}});
      scheduler_.handle(Measured{id, setup_.roundTripMs});
    }
    Job job = suite_.job();

    const std::clock_t cpuAtStart = std::clock();
    const Stopwatch wall;
    handle(std::move(job));
    while (!over_) advance();
    // Reading the CPU's clock around each event would cost as much as the event.
    const double cpuShare =
        1000.0 * static_cast<double>(std::clock() - cpuAtStart) / CLOCKS_PER_SEC / wall.ms();

    fmt::print(R"({{"passed": {}, "makespanMs": {}, "boundMs": {}, "events": {}, "handlingMs": {}}})"
               "\n",
               std::count(passed_.begin(), passed_.end(), true), nowMs_, suite_.lowerBoundMs(setup_.players),
               events_, handlingMs_ * cpuShare);
  }

 private:
  void advance() {
    const double nextEnd = ends_.empty() ? never : ends_.top().first;
    nowMs_ = std::min({nextEnd, toPlayers_.due(), toServer_.due()});
    if (nowMs_ == never) throw std::runtime_error("the run has stalled");
    if (nowMs_ == toPlayers_.due()) return obey(toPlayers_.receive());
    if (nowMs_ == toServer_.due()) return handle(toServer_.receive());

    const PlayerId player = ends_.top().second;
    ends_.pop();
    std::deque<Lease>& leases = leases_.at(player);
    report({player, suite_.reportOn(leases.front())});
    leases.pop_front();
    if (!leases.empty()) begin(player);
  }

  void begin(PlayerId player) { ends_.emplace(nowMs_ + suite_.lengthOf(leases_.at(player).front()), player); }
  void report(EventsReceived heard) {
    toServer_.messages.emplace(nowMs_ + setup_.roundTripMs / 2, std::move(heard));
  }

  void obey(Send send) {
    std::deque<Lease>& leases = leases_.at(send.player);
    if (auto* lease = std::get_if<Lease>(&send.command)) {
      leases.push_back(std::move(*lease));
      if (leases.size() == 1) begin(send.player);
    }
    const auto* recall = std::get_if<Recall>(&send.command);
    if (recall == nullptr) return;
    EventsReceived returned{send.player};
    for (const LeaseId id : recall->leases) {
      const auto found =
          std::find_if(leases.begin(), leases.end(), [id](const Lease& lease) { return lease.id == id; });
      if (found == leases.end() || found == leases.begin()) continue;
      leases.erase(found);
      returned.events.push_back({id, Returned{}});
    }
    if (!returned.events.empty()) report(std::move(returned));
  }

  void handle(Event event) {
    const Stopwatch clock;
    Actions actions = scheduler_.handle(std::move(event));
    handlingMs_ += clock.ms();
    ++events_;
    for (Action& action : actions) {
      if (auto* send = std::get_if<Send>(&action)) {
        toPlayers_.messages.emplace(nowMs_ + setup_.roundTripMs / 2, std::move(*send));
      } else {
        note(std::get<Notify>(action));
      }
    }
  }

  void note(const Notify& update) {
    over_ = update.ending.has_value();
    for (const RunEvent& news : update.events) {
      const auto* test = std::get_if<TestRecord>(std::get_if<Record>(&news));
      if (test == nullptr) continue;
      const size_t number = std::stoul(test->name);
      if (passed_.at(number)) throw std::runtime_error("test " + test->name + " has two results");
      passed_.at(number) = test->verdict.status == Status::pass;
    }
  }

  using End = std::pair<double, PlayerId>;

  const Setup setup_;
  Suite suite_;
  Scheduler scheduler_;
  /// Each player's, with the one that it is running first.
  std::vector<std::deque<Lease>> leases_;
  std::priority_queue<End, std::vector<End>, std::greater<>> ends_;
  Wire<Send> toPlayers_;
  Wire<EventsReceived> toServer_;
  std::vector<bool> passed_;
  double nowMs_ = 0;
  double handlingMs_ = 0;
  size_t events_ = 0;
  bool over_ = false;
};

}  // namespace
}  // namespace testd

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() != 5) {
    fmt::print(stderr, "usage: scheduler_bench TESTS PLAYERS BYSTANDERS MEDIAN_MS ROUND_TRIP_MS\n");
    return 2;
  }
  testd::Simulation({std::stoul(words[0]), std::stoul(words[1]), std::stoul(words[2]), std::stod(words[3]),
                     std::stod(words[4])})
      .run();
}

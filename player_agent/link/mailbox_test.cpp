#include "player_agent/link/mailbox.h"

#include <gmock/gmock.h>

#include <future>
#include <set>
#include <thread>

#include "proto/base/error.h"

namespace testd {
namespace {

using namespace std::chrono_literals;

/// Long enough for a call that wrongly does not block to have returned.
constexpr auto moment = 20ms;

template <class Body>
auto onThread(Body body) {
  return std::async(std::launch::async, body);
}

template <class Result>
bool isBlocked(const std::future<Result>& call) {
  return call.wait_for(moment) == std::future_status::timeout;
}

/// Acts as an agent until the link ends. Returns the leases that it took.
std::vector<LeaseId> work(Link& link) {
  std::vector<LeaseId> taken;
  while (!link.ended()) {
    link.wait(true);
    const std::optional<Work> next = link.take();
    if (!next) continue;
    const LeaseId id = taken.emplace_back(next->lease.id);
    link.send({id, Started{"a test"}});
    if (next->lease.confirmStarts) link.confirm();
    if (!link.revoked()) link.send({id, Finished{"a test", {}}});
    link.send({id, Done{}});
  }
  return taken;
}

/// Acts as a link's writer thread, with an orchestrator that acknowledges at once. It stops when that many
/// leases or the stream have ended, and returns the events.
std::vector<LeaseEvent> deliver(Mailbox& mailbox, size_t leases) {
  std::vector<LeaseEvent> heard;
  for (uint64_t bytes = 0; leases > 0;) {
    const std::optional<Mailbox::Batch> batch = mailbox.nextBatch();
    if (!batch) break;
    mailbox.encoded(100);
    mailbox.receive(0ms, bytes += 100);
    for (const LeaseEvent& event : batch->events) {
      heard.push_back(event);
      if (std::holds_alternative<Done>(event.what) || std::holds_alternative<Returned>(event.what)) --leases;
    }
  }
  return heard;
}

class MailboxTest : public testing::Test {
 protected:
  MailboxTest() { connect(); }

  void connect() {
    mailbox.connected(0);
    mailbox.obey(OpenRun{.run = 1});
  }

  void lease(const Lease& lease) {
    mailbox.obey(lease);
    mailbox.receive(0ms, 0);
  }

  void begin() {
    lease({.id = 1, .run = 1});
    ASSERT_TRUE(mailbox.take());
  }

  Mailbox mailbox;
};

TEST_F(MailboxTest, ALeaseThatRacesItsRecallIsEitherRunOrReturned) {
  constexpr LeaseId count = 2000;
  auto agent = onThread([&] { return work(mailbox); });
  auto writer = onThread([&] { return deliver(mailbox, count); });
  for (LeaseId id = 1; id <= count; ++id) {
    lease({.id = id, .run = 1, .confirmStarts = id % 50 == 1});
    if (id % 3 == 0) mailbox.obey(Recall{{id - 1, id}});
    if (id % 7 == 0) std::this_thread::yield();
  }
  const std::vector<LeaseEvent> heard = writer.get();
  mailbox.end(exitPassed);

  std::vector<LeaseId> finished;
  std::vector<LeaseId> done;
  std::set<LeaseId> ended;
  for (const LeaseEvent& event : heard) {
    EXPECT_FALSE(ended.contains(event.lease)) << event.lease;
    if (std::holds_alternative<Finished>(event.what)) finished.push_back(event.lease);
    if (std::holds_alternative<Done>(event.what)) done.push_back(event.lease);
    if (std::holds_alternative<Done>(event.what) || std::holds_alternative<Returned>(event.what))
      ended.insert(event.lease);
  }
  EXPECT_EQ(done, agent.get());
  EXPECT_EQ(finished, done);
  EXPECT_EQ(ended.size(), count);
}

TEST_F(MailboxTest, NothingOfABrokenStreamReachesTheNext) {
  constexpr LeaseId perStream = 20;
  auto agent = onThread([&] { return work(mailbox); });
  for (LeaseId first = 1; first < 50 * perStream; first += perStream) {
    auto writer = onThread([&] { return deliver(mailbox, perStream); });
    for (LeaseId id = first; id < first + perStream; ++id) lease({.id = id, .run = 1});
    std::this_thread::sleep_for(std::chrono::microseconds(first));
    mailbox.disconnected();
    for (const LeaseEvent& event : writer.get()) EXPECT_GE(event.lease, first);
    connect();
  }
  mailbox.end(exitPassed);
}

TEST_F(MailboxTest, ConfirmWaitsUntilAllThatWasSentIsAcknowledged) {
  begin();
  auto agent = onThread([&] { mailbox.confirm(); });
  while (!mailbox.nextBatch()->acknowledge) mailbox.encoded(0);
  mailbox.encoded(100);
  mailbox.receive(0ms, 99);
  EXPECT_TRUE(isBlocked(agent));
  mailbox.receive(0ms, 100);
}

TEST_F(MailboxTest, ClosingTheRunEndsAWaitForConfirmation) {
  begin();
  auto agent = onThread([&] { mailbox.confirm(); });
  EXPECT_TRUE(isBlocked(agent));
  mailbox.obey(CloseRun{1});
  mailbox.receive(0ms, 0);
  agent.get();
  EXPECT_TRUE(mailbox.revoked());
}

TEST_F(MailboxTest, AnAgentFarAheadWaitsForAnAcknowledgement) {
  constexpr size_t bytes = 9 * limits::mib;
  begin();
  mailbox.send({1, Finished{"loud", {.output = std::string(bytes, 'x')}}});
  auto agent = onThread([&] { mailbox.wait(false); });
  mailbox.nextBatch();
  mailbox.encoded(bytes);
  EXPECT_TRUE(isBlocked(agent));
  mailbox.receive(0ms, bytes);
  agent.get();
  EXPECT_FALSE(mailbox.congested());
}

TEST_F(MailboxTest, ScreenshotsThatWaitToBeSentCountAgainstTheWindow) {
  begin();
  const Screenshot shot{.png = std::string(limits::screenshotBytes, 'x')};
  mailbox.send({1, Finished{"pictured", {.screenshots = std::vector(5, shot)}}});
  EXPECT_TRUE(mailbox.congested());
}

TEST_F(MailboxTest, LeasesWaitForTheirContentAndAreRefusedIfItCannotBeHad) {
  const auto run = mailbox.obey(OpenRun{.run = 2, .snapshot = SnapshotName{}});
  lease({.id = 1, .run = 2});
  EXPECT_FALSE(mailbox.take());
  auto fetcher = onThread([&] { mailbox.provide(run, nullptr, "the disk is full"); });
  std::vector<LeaseEvent> heard;
  while (heard.empty()) heard = mailbox.nextBatch()->events;
  EXPECT_THAT(heard, testing::ElementsAre(LeaseEvent{1, Refused{"the disk is full"}}));
}

TEST_F(MailboxTest, AbandonDeliversWhatWasSent) {
  begin();
  auto watchdog = onThread([&] {
    mailbox.send({1, Finished{"stuck", {}}});
    return mailbox.abandon();
  });
  size_t events = 0;
  for (bool last = false; !last;) {
    const Mailbox::Batch batch = *mailbox.nextBatch();
    events += batch.events.size();
    last = batch.last;
  }
  mailbox.disconnected();
  EXPECT_EQ(watchdog.get(), exitNoVerdict);
  EXPECT_EQ(events, 1);
}

}  // namespace
}  // namespace testd

#include <grpcpp/grpcpp.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "orkige/test/v1/agent.grpc.pb.h"
#include "proto/base/error.h"
#include "proto/base/file.h"
#include "proto/base/overloaded.h"
#include "proto/base/text.h"
#include "proto/wire/codec.h"
#include "proto/wire/link.h"

namespace testd {
namespace {

namespace pb = orkige::test::v1;
using namespace std::chrono_literals;

constexpr auto batchDelay = 2ms;
constexpr uint64_t mostUnacknowledged = 8 * limits::mib;

/// Roughly what an event will take on the wire.
size_t weigh(const LeaseEvent& event) {
  const auto* finished = std::get_if<Finished>(&event.what);
  if (finished == nullptr) return 0;
  return finished->name.size() + finished->verdict.message.size() + finished->verdict.output.size();
}

/// One thread reads commands and one writes batches of events, so neither waits for a test.
class GrpcLink final : public Link {
 public:
  GrpcLink(std::string address, Hello hello) : address_(std::move(address)), hello_(std::move(hello)) {
    reader_ = std::thread([this] { converse(); });
  }
  GrpcLink(const GrpcLink&) = delete;
  GrpcLink& operator=(const GrpcLink&) = delete;
  ~GrpcLink() override {
    leaving_ = true;
    context_.TryCancel();
    reader_.join();
  }

  std::optional<Work> take() override {
    const std::lock_guard lock(mutex_);
    // With the last lease going, the orchestrator needs to hear of the finished ones at once.
    if (inbox_.size() <= 1) hurry();
    if (inbox_.empty()) return std::nullopt;
    Work work = std::move(inbox_.front());
    inbox_.pop_front();
    return work;
  }

  void send(LeaseEvent event) override {
    const std::lock_guard lock(mutex_);
    if (std::holds_alternative<Finished>(event.what) && !outbox_.empty() &&
        std::holds_alternative<Started>(outbox_.back().what)) {
      outbox_.pop_back();
    } else if (outbox_.empty()) {
      toWriter_.notify_one();
    }
    produced_ += weigh(event);
    outbox_.push_back(std::move(event));
  }

  [[nodiscard]] bool congested() const override { return produced_ > acknowledged_ + mostUnacknowledged; }

  void wait(bool forLease) override {
    std::unique_lock lock(mutex_);
    toAgent_.wait(lock, [&] { return ended() || (!congested() && (!forLease || !inbox_.empty())); });
  }

  [[nodiscard]] std::optional<int> ended() const override {
    const int code = exitCode_;
    return code < 0 ? std::nullopt : std::optional(code);
  }

  int abandon() override {
    // Only the orchestrator ending the stream proves that it has read everything.
    std::unique_lock lock(mutex_);
    if (const auto code = ended()) return *code;
    closing_ = true;
    toWriter_.notify_one();
    toAgent_.wait_for(lock, 5s, [&] { return ended().has_value(); });
    return exitNoVerdict;
  }

 private:
  using Stream = grpc::ClientReaderWriter<pb::FromPlayer, pb::ToPlayer>;

  /// Call with the lock held.
  void hurry() {
    if (outbox_.empty()) return;
    urgent_ = true;
    toWriter_.notify_one();
  }

  void converse() {
    grpc::ChannelArguments arguments;
    arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
    arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
    const auto stub = pb::Players::NewStub(
        grpc::CreateCustomChannel(address_, grpc::InsecureChannelCredentials(), arguments));
    const std::unique_ptr<Stream> stream = stub->Attach(&context_);

    pb::FromPlayer first;
    codec::encode(hello_, *first.mutable_hello());
    produced_ += first.ByteSizeLong();
    stream->Write(first);
    std::thread writer([&] { write(*stream); });
    for (pb::ToPlayer message; stream->Read(&message);) receive(message);
    {
      const std::lock_guard lock(mutex_);
      streamOver_ = true;
      toWriter_.notify_one();
    }
    writer.join();

    const grpc::Status status = stream->Finish();
    if (!status.ok() && !leaving_) {
      writeAll(STDERR_FILENO, printable("error: no link to the orchestrator at " + address_ + ": " +
                                        status.error_message()) +
                                  "\n");
    }
    const std::lock_guard lock(mutex_);
    exitCode_ = status.ok() ? exitPassed : exitNoVerdict;
    toAgent_.notify_all();
  }

  void receive(const pb::ToPlayer& message) {
    const std::lock_guard lock(mutex_);
    if (message.heartbeat_ms() > 0) {
      heartbeat_ = std::chrono::milliseconds(message.heartbeat_ms());
      urgent_ = true;
      toWriter_.notify_one();
    }
    if (message.acknowledged_bytes() > 0) acknowledged_ = message.acknowledged_bytes();
    for (const pb::Command& encoded : message.commands()) {
      if (auto command = codec::decode(encoded)) std::visit([this](auto& each) { obey(each); }, *command);
    }
    toAgent_.notify_all();
  }

  void obey(OpenRun& open) {
    const RunId run = open.run;
    runs_[run] = std::make_shared<const OpenRun>(std::move(open));
  }
  void obey(Lease& lease) {
    const auto run = runs_.find(lease.run);
    if (run != runs_.end()) inbox_.push_back({std::move(lease), run->second});
  }
  void obey(const Recall& recall) {
    for (const LeaseId id : recall.leases) {
      if (std::erase_if(inbox_, [&](const Work& work) { return work.lease.id == id; }) > 0) {
        outbox_.push_back({id, Returned{}});
      }
    }
    hurry();
  }
  void obey(const CloseRun& close) {
    runs_.erase(close.run);
    for (const Work& work : inbox_) {
      if (work.lease.run == close.run) outbox_.push_back({work.lease.id, Returned{}});
    }
    std::erase_if(inbox_, [&](const Work& work) { return work.lease.run == close.run; });
    hurry();
  }

  void write(Stream& stream) {
    std::unique_lock lock(mutex_);
    const auto pressed = [&] { return urgent_ || closing_ || streamOver_; };
    while (!streamOver_) {
      // Waking with nothing to say makes a heartbeat.
      if (toWriter_.wait_for(lock, heartbeat_, [&] { return !outbox_.empty() || pressed(); })) {
        toWriter_.wait_for(lock, batchDelay, pressed);
      }
      urgent_ = false;
      const bool last = closing_;
      std::vector<LeaseEvent> events = std::exchange(outbox_, {});
      lock.unlock();

      size_t estimated = 0;
      for (const LeaseEvent& event : events) estimated += weigh(event);
      for (const pb::FromPlayer& message : codec::encode(std::move(events))) {
        produced_ += message.ByteSizeLong();
        if (!stream.Write(message)) return;
      }
      produced_ -= estimated;
      if (last) {
        stream.WritesDone();
        return;
      }
      lock.lock();
      if (estimated > 0) toAgent_.notify_all();
    }
  }

  const std::string address_;
  const Hello hello_;
  grpc::ClientContext context_;
  std::atomic<bool> leaving_ = false;
  std::atomic<int> exitCode_ = -1;
  /// Bytes written so far, and an estimate of those still waiting.
  std::atomic<uint64_t> produced_ = 0;
  std::atomic<uint64_t> acknowledged_ = 0;

  std::mutex mutex_;
  std::condition_variable toAgent_;
  std::condition_variable toWriter_;
  std::map<RunId, std::shared_ptr<const OpenRun>> runs_;
  std::deque<Work> inbox_;
  std::vector<LeaseEvent> outbox_;
  std::chrono::milliseconds heartbeat_ = 1s;
  bool urgent_ = false;
  bool closing_ = false;
  bool streamOver_ = false;

  std::thread reader_;
};

bool isLocal(const std::string& address) {
  if (address.starts_with("unix:")) return address.size() > 5;
  const size_t colon = address.rfind(':');
  if (colon == std::string::npos || !parseInteger(address.substr(colon + 1))) return false;
  const std::string host = address.substr(0, colon);
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

}  // namespace

std::unique_ptr<Link> dialOrchestrator(const std::string& address, Hello hello) {
  if (!isLocal(address)) {
    throw InputError("cannot dial \"" + address + "\"",
                     "the address is unix:PATH, or HOST:PORT on loopback: the link is not encrypted");
  }
  return std::make_unique<GrpcLink>(address, std::move(hello));
}

}  // namespace testd

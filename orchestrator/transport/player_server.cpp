#include "orchestrator/transport/player_server.h"

#include <fmt/core.h>
#include <grpcpp/grpcpp.h>

#include <atomic>
#include <deque>
#include <mutex>

#include "orkige/test/v1/agent.grpc.pb.h"
#include "proto/base/error.h"
#include "proto/wire/codec.h"

namespace testd {
namespace {

namespace pb = orkige::test::v1;

/// Owns itself until gRPC is done with it; the listener may keep it for longer.
class Attachment final : public grpc::ServerBidiReactor<pb::FromPlayer, pb::ToPlayer>, public PlayerStream {
 public:
  Attachment(PlayerId id, PlayerListener& listener) : id_(id), listener_(listener) {}

  static Attachment* begin(PlayerId id, PlayerListener& listener) {
    auto made = std::make_shared<Attachment>(id, listener);
    made->self_ = made;
    made->StartRead(&made->incoming_);
    return made.get();
  }

  void send(const std::vector<Command>& commands) override {
    pb::ToPlayer message;
    size_t bytes = 0;
    for (const Command& command : commands) {
      if (bytes > codec::messageLimit / 2) {
        enqueue(std::exchange(message, {}));
        bytes = 0;
      }
      pb::Command* encoded = message.add_commands();
      codec::encode(command, *encoded);
      bytes += encoded->ByteSizeLong();
    }
    enqueue(std::move(message));
  }

  void setHeartbeat(std::chrono::milliseconds period) override {
    pb::ToPlayer message;
    message.set_heartbeat_ms(static_cast<uint32_t>(period.count()));
    enqueue(std::move(message));
  }

  void acknowledge(uint64_t bytes) override {
    pb::ToPlayer message;
    message.set_acknowledged_bytes(bytes);
    enqueue(std::move(message));
  }

  void close() override { end(grpc::Status::OK); }

 private:
  void OnReadDone(bool ok) override {
    if (!ok) {
      end(grpc::Status::OK);
      return;
    }
    bytes_ += incoming_.ByteSizeLong();
    if (!greeted_ && !greet()) return;
    listener_.heard(id_, decoder_.decode(incoming_), bytes_);
    const std::lock_guard lock(mutex_);
    if (!ending_) StartRead(&incoming_);
  }

  bool greet() {
    if (!incoming_.has_hello()) {
      end({grpc::StatusCode::INVALID_ARGUMENT, "the first message must carry a hello"});
    } else if (incoming_.hello().protocol() != protocolVersion) {
      end({grpc::StatusCode::FAILED_PRECONDITION,
           fmt::format("the player speaks protocol version {}, and this orchestrator serves version {}",
                       incoming_.hello().protocol(), protocolVersion)});
    } else {
      greeted_ = true;
      listener_.joined(id_, codec::decode(incoming_.hello()), self_);
    }
    return greeted_;
  }

  void enqueue(pb::ToPlayer message) {
    const std::lock_guard lock(mutex_);
    if (ending_) return;
    outgoing_.push_back(std::move(message));
    if (outgoing_.size() == 1) StartWrite(&outgoing_.front());
  }

  void OnWriteDone(bool ok) override {
    const std::lock_guard lock(mutex_);
    outgoing_.pop_front();
    // After a failed write the read side goes on: what a dying player said last must still be heard.
    if (!ok || ending_) outgoing_.clear();
    if (!outgoing_.empty()) {
      StartWrite(&outgoing_.front());
    } else if (ending_) {
      Finish(*ending_);
    }
  }

  void end(grpc::Status status) {
    const std::lock_guard lock(mutex_);
    if (ending_) return;
    ending_ = std::move(status);
    if (outgoing_.empty()) Finish(*ending_);
  }

  void OnDone() override {
    if (greeted_) listener_.left(id_);
    // Whoever called Finish may still be on its way out of the lock.
    { const std::lock_guard lock(mutex_); }
    self_.reset();
  }

  const PlayerId id_;
  PlayerListener& listener_;
  std::shared_ptr<Attachment> self_;

  pb::FromPlayer incoming_;
  codec::EventDecoder decoder_;
  uint64_t bytes_ = 0;
  bool greeted_ = false;

  std::mutex mutex_;
  /// The first is being written.
  std::deque<pb::ToPlayer> outgoing_;
  std::optional<grpc::Status> ending_;
};

class Service final : public pb::Players::CallbackService {
 public:
  explicit Service(PlayerListener& listener) : listener_(listener) {}

  grpc::ServerBidiReactor<pb::FromPlayer, pb::ToPlayer>* Attach(
      grpc::CallbackServerContext* /*call*/) override {
    return Attachment::begin(++lastPlayer_, listener_);
  }

 private:
  PlayerListener& listener_;
  std::atomic<PlayerId> lastPlayer_ = 0;
};

}  // namespace

struct PlayerServer::Serving {
  explicit Serving(PlayerListener& listener) : service(listener) {}

  Service service;
  std::unique_ptr<grpc::Server> server;
};

PlayerServer::PlayerServer(const std::string& address, PlayerListener& listener)
    : serving_(std::make_unique<Serving>(listener)) {
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  builder.RegisterService(&serving_->service);
  serving_->server = builder.BuildAndStart();
  if (!serving_->server) throw Error("cannot listen for players at " + address);
}

PlayerServer::~PlayerServer() { serving_->server->Shutdown(std::chrono::system_clock::now()); }

}  // namespace testd

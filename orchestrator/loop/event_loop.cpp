#include "orchestrator/loop/event_loop.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>

#include <array>
#include <utility>

namespace testd {
namespace {

namespace asio = boost::asio;
using Problem = boost::system::error_code;

/// A completion handler that does nothing once `source` is gone, and otherwise calls `fire` and waits again.
template <class Source>
auto whileAlive(const std::shared_ptr<Source>& source) {
  return [weak = std::weak_ptr(source)](const Problem& problem, auto... details) {
    const auto alive = weak.lock();
    if (!problem && alive && alive->fire(details...)) Source::await(alive);
  };
}

struct Ticker {
  asio::steady_timer timer;
  std::chrono::milliseconds period;
  std::function<void()> task;

  static void await(const std::shared_ptr<Ticker>& self) {
    self->timer.expires_after(self->period);
    self->timer.async_wait(whileAlive(self));
  }
  [[nodiscard]] bool fire() const {
    task();
    return true;
  }
};

struct SignalWatch {
  SignalWatch(asio::io_context& io, std::function<void(int)> onSignal)
      : signals(io), handler(std::move(onSignal)) {}

  static void await(const std::shared_ptr<SignalWatch>& self) { self->signals.async_wait(whileAlive(self)); }
  [[nodiscard]] bool fire(int signal) const {
    handler(signal);
    return true;
  }

  asio::signal_set signals;
  std::function<void(int)> handler;
};

class PipeWatch {
 public:
  PipeWatch(asio::io_context& io, Descriptor pipe, std::function<void(std::string_view)> handler)
      : pipe_(io, pipe.release()), handler_(std::move(handler)) {
    pipe_.non_blocking(true);
  }
  PipeWatch(const PipeWatch&) = delete;
  PipeWatch& operator=(const PipeWatch&) = delete;
  ~PipeWatch() { fire(); }

  static void await(const std::shared_ptr<PipeWatch>& self) {
    self->pipe_.async_wait(asio::posix::stream_descriptor::wait_read, whileAlive(self));
  }

  /// Reads a full pipe's worth at most, so a writer that never stops cannot hold the loop.
  bool fire() {
    std::array<char, 65536> buffer;
    Problem problem;
    const size_t size = pipe_.read_some(asio::buffer(buffer), problem);
    if (size > 0) handler_({buffer.data(), size});
    return !problem || problem == asio::error::would_block || problem == asio::error::interrupted;
  }

 private:
  asio::posix::stream_descriptor pipe_;
  std::function<void(std::string_view)> handler_;
};

template <class Source>
EventLoop::Watch begin(std::shared_ptr<Source> source) {
  Source::await(source);
  return source;
}

}  // namespace

struct EventLoop::Context {
  asio::io_context io;
};

EventLoop::EventLoop() : context_(std::make_unique<Context>()) {}
EventLoop::~EventLoop() = default;

void EventLoop::run(const std::function<bool()>& finished) {
  const asio::executor_work_guard<asio::io_context::executor_type> work(context_->io.get_executor());
  context_->io.restart();
  while (!finished()) context_->io.run_one();
}

void EventLoop::post(std::function<void()> task) { asio::post(context_->io, std::move(task)); }

EventLoop::Watch EventLoop::every(std::chrono::milliseconds period, std::function<void()> task) {
  return begin(std::make_shared<Ticker>(Ticker{asio::steady_timer(context_->io), period, std::move(task)}));
}

EventLoop::Watch EventLoop::onSignals(const std::vector<int>& signals, std::function<void(int)> handler) {
  auto watch = std::make_shared<SignalWatch>(context_->io, std::move(handler));
  for (const int signal : signals) watch->signals.add(signal);
  return begin(watch);
}

EventLoop::Watch EventLoop::read(Descriptor pipe, std::function<void(std::string_view)> handler) {
  return begin(std::make_shared<PipeWatch>(context_->io, std::move(pipe), std::move(handler)));
}

}  // namespace testd

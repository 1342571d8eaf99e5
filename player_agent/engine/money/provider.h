#pragma once

#include <functional>
#include <string>
#include <vector>

#include "player_agent/engine/world/world.h"

namespace testd::engine {

struct Scope;

/// A script's function that awaits one answer.
struct Request {
  Ref callback;
  std::shared_ptr<Scope> scope;
};

/// What the store and the ads share: a script asks, and hears the answer as a later frame starts.
class Provider : public System {
 public:
  /// `outcomes` are the world's for this service.
  Provider(World& home, const std::string& service, const StringMap& outcomes);

  [[nodiscard]] size_t pending() const { return waiting_.size(); }
  /// In a frame, the simulated providers answer first, and then the refusals come in this order.
  enum class Turn { provider, products, purchase, restore, load, show };
  void deliver(Turn turn);
  /// Forgets what a test asked for and has not heard yet.
  void dropRequestsOfTests();
  void release() override { waiting_.clear(); }

 protected:
  /// Calls `settle` for the answer after the chosen latency.
  void answer(Request request, std::function<Payload()> settle);
  /// Answers in the next frame.
  void refuse(Turn turn, Request request, Payload payload);
  /// Forgets what the provider has not answered yet. Those scripts never hear back.
  void dropAnswers();

  [[nodiscard]] std::string outcome(std::string_view key, const std::string& usual) const {
    return lookup(outcomes_, key, usual);
  }
  [[nodiscard]] std::string reasonOr(const std::string& usual) const {
    return outcome("reason", "").empty() ? usual : outcome("reason", "");
  }
  [[nodiscard]] bool fails(std::string_view key) const;

  const bool isSimulated_;

 private:
  struct Waiting {
    Request request;
    std::function<Payload()> settle;
    int64_t frames;
    Turn turn;
  };

  const StringMap& outcomes_;
  std::vector<Waiting> waiting_;
};

}  // namespace testd::engine

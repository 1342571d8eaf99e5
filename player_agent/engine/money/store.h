#pragma once

#include "player_agent/engine/formats/catalog.h"
#include "player_agent/engine/money/provider.h"

namespace testd::engine {

/// The store that a game buys from. Unless the manifest asks for the simulated one, it refuses everything.
class Store final : public Provider {
 public:
  /// A catalog that cannot be read is empty, with a warning.
  explicit Store(World& home);

  [[nodiscard]] bool isAvailable() const { return isSimulated_ && !fails("storeInitializeFails"); }
  void listProducts(Request request);
  void purchase(const std::string& product, Request request);
  void restore(Request request);

  /// Delivers those of the ads too, because the two take turns.
  void deliverAnswers() override;

  /// The lasting products that have been bought or restored, oldest first.
  [[nodiscard]] const std::vector<std::string>& owned() const { return owned_; }
  void setOwned(std::vector<std::string> products) { owned_ = std::move(products); }
  [[nodiscard]] bool isAdFree() const;

 private:
  /// Answers a query for a list, unless the store is down or the outcome `failure` says that it fails.
  void answerList(Turn turn, Request request, const char* failure, const char* reason,
                  std::function<std::vector<Payload>()> list);
  void grant(const std::string& product);

  Catalog catalog_;
  std::vector<std::string> owned_;
  int transactions_ = 0;
};

}  // namespace testd::engine

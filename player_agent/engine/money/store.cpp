#include "player_agent/engine/money/store.h"

#include <fmt/core.h>

#include <algorithm>

#include "player_agent/engine/formats/words.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/money/ads.h"
#include "proto/base/error.h"
#include "proto/base/limits.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

using namespace std::string_literals;

constexpr const char* unavailable = "the store is not available";

Payload listOf(std::vector<Payload> items, const std::string& whyNot) {
  Payload list{{{"ok", whyNot.empty()}, {"reason", whyNot}, {"count", static_cast<double>(items.size())}}};
  int64_t index = 0;
  for (Payload& item : items) list.fields.push_back({++index, std::move(item)});
  return list;
}

bool isOwned(std::string_view state) { return state == "purchased" || state == "already_owned"; }

Payload purchaseOf(const std::string& product, const std::string& state, const std::string& reason,
                   const std::string& transaction = "", const std::string& receipt = "") {
  return {{{"owned", isOwned(state)},
           {"state", state},
           {"productId", product},
           {"transactionId", transaction},
           {"receipt", receipt},
           {"reason", reason}}};
}

std::string usualReason(std::string_view state) {
  const StringMap reasons{{"pending", "the purchase is awaiting approval"},
                          {"cancelled", "the player dismissed the payment sheet"},
                          {"declined", "the payment was declined"},
                          {"unavailable", "the product is not available on this storefront"}};
  return lookup(reasons, state, "the purchase failed");
}

}  // namespace

Store::Store(World& home) : Provider(home, "store", home.outcomes.store) {
  const std::string path = lookup(home.game().manifest().settings, "store.catalog");
  if (path.empty()) return;
  try {
    const FileRead file = home.game().content().readText(path, limits::dataBytes);
    if (!file) throw InputError(fmt::format("the catalog '{}' {}", path, file.problem));
    catalog_ = Catalog::parse(file.bytes, path);
  } catch (const InputError& error) {
    home.warn(std::string(error.what()) + "; so the store sells nothing");
  }
}

void Store::deliverAnswers() {
  for (const Turn turn :
       {Turn::provider, Turn::products, Turn::purchase, Turn::restore, Turn::load, Turn::show}) {
    deliver(turn);
    if (Ads* ads = world().findSystem<Ads>()) ads->deliver(turn);
  }
}

bool Store::isAdFree() const {
  return std::ranges::any_of(owned_,
                             [&](const std::string& id) { return catalog_.products.at(id).removesAds; });
}

void Store::grant(const std::string& product) {
  if (catalog_.products.at(product).kind != "consumable" && std::ranges::count(owned_, product) == 0)
    owned_.push_back(product);
}

void Store::answerList(Turn turn, Request request, const char* failure, const char* reason,
                       std::function<std::vector<Payload>()> list) {
  if (!isAvailable()) return refuse(turn, std::move(request), listOf({}, unavailable));
  const std::string whyNot = fails(failure) ? reasonOr(reason) : "";
  answer(std::move(request), [whyNot, list = std::move(list)] {
    return listOf(whyNot.empty() ? list() : std::vector<Payload>(), whyNot);
  });
}

void Store::listProducts(Request request) {
  answerList(Turn::products, std::move(request), "productsUnavailable", "the storefront could not be reached",
             [this] {
               std::vector<Payload> items;
               for (const auto& [storeId, id] : catalog_.byStoreId) {
                 items.push_back({{{"id", id},
                                   {"title", storeId},
                                   {"description", "a simulated product"s},
                                   {"displayPrice", "0.99"s},
                                   {"currency", "USD"s},
                                   {"price", 0.99},
                                   {"kind", catalog_.products.at(id).kind}}});
               }
               return items;
             });
}

void Store::purchase(const std::string& product, Request request) {
  const auto sold = std::ranges::find(catalog_.byStoreId, product, &StringMap::value_type::second);
  if (!isAvailable() || sold == catalog_.byStoreId.end()) {
    const std::string reason =
        isAvailable() ? "'" + product + "' is not sold on the simulated storefront" : unavailable;
    return refuse(Turn::purchase, std::move(request), purchaseOf(product, "unavailable", reason));
  }
  const std::string state = outcome("purchaseState", "purchased");
  const std::string transaction =
      isOwned(state) || state == "pending" ? fmt::format("sim-txn-{}", ++transactions_) : "";
  Payload result = isOwned(state) ? purchaseOf(product, state, "", transaction, "sim-receipt:" + sold->first)
                                  : purchaseOf(product, state, reasonOr(usualReason(state)), transaction);
  answer(std::move(request), [=, this] {
    if (isOwned(state)) grant(product);
    return result;
  });
}

void Store::restore(Request request) {
  answerList(
      Turn::restore, std::move(request), "restoreFails", "the store could not be reached",
      [this, ids = outcome("restoreStoreIds", "")] {
        std::vector<Payload> items;
        for (const std::string_view storeId : words(ids, ",")) {
          const std::string* id = findIn(catalog_.byStoreId, trim(storeId));
          if (id == nullptr) {
            world().warn(fmt::format(
                "restoreStoreIds has '{}', which is no product's id on the simulated storefront", storeId));
            continue;
          }
          grant(*id);
          items.push_back({{{"productId", *id},
                            {"active", true},
                            {"transactionId", "sim-restored-" + std::string(storeId)},
                            {"receipt", "sim-receipt:" + std::string(storeId)}}});
        }
        return items;
      });
}

}  // namespace testd::engine

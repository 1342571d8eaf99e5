#include <algorithm>

#include "player_agent/engine/api/presentation.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/money/ads.h"
#include "player_agent/engine/money/store.h"
#include "player_agent/engine/world/runtime.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {

namespace {

Store& storeOf(World& world) { return world.system<Store>(); }

Ads& adsOf(World& world) { return world.system<Ads>(); }

/// Reads the callback, and passes it to `send`. Without one, Orkige asks nothing.
template <class Send>
bool ask(Call& call, Send send) {
  Ref callback = call.callback();
  if (!callback) return false;
  send(Request{std::move(callback), call.caller().scope});
  return true;
}

bool isAmong(Call& call, Text name, std::initializer_list<Text> known) {
  if (std::ranges::count(known, name) > 0) return true;
  call.warn("Orkige knows no '" + std::string(name) + "'");
  return false;
}

template <void (Ads::*act)(const Ads::Placement&, Request)>
bool askForAd(Call& call, World& world, Text format, Text place) {
  return isAmong(call, format, {"banner", "interstitial", "rewarded", "app_open"}) &&
         ask(call, [&](Request request) {
           (adsOf(world).*act)(Ads::Placement(format, place), std::move(request));
         });
}

bool setConsent(Call& call, World& world, Text status) {
  if (!isAmong(call, status, {"not_gathered", "granted", "denied", "restricted"})) return false;
  adsOf(world).setConsent(status != "not_gathered");
  return true;
}

void simulate(World& world, Table outcomes) {
  lua_State* lua = outcomes.lua;
  for (lua_pushnil(lua); lua_next(lua, outcomes.index) != 0; lua_pop(lua, 1)) {
    std::string text = plainText(lua, -1);
    // The result of a division is a float, even when it is whole.
    if (lua_type(lua, -1) == LUA_TNUMBER && text.ends_with(".0")) text.resize(text.size() - 2);
    world.outcomes.choose(world.game().manifest(), plainText(lua, -2), text);
  }
}

void bindStore(Api& api) {
  api.table("store", Fidelity::real)
      .note(
          "It refuses all requests unless the manifest asks for the simulated store. See [Purchases and "
          "ads](purchases.md).")
      .function("isAvailable()", [](World& world) { return storeOf(world).isAvailable(); })
      .function(
          "pending()",
          [](World& world) { return static_cast<double>(storeOf(world).pending() + adsOf(world).pending()); })
      .function("owns(product)",
                [](World& world, Text id) { return std::ranges::count(storeOf(world).owned(), id) > 0; })
      .function("entitlements()", [](World& world) { return List<std::string>{storeOf(world).owned()}; })
      .function("adFree()", [](World& world) { return storeOf(world).isAdFree(); })
      .function("products(onDone)",
                [](Call& call, World& world) {
                  return ask(call, std::bind_front(&Store::listProducts, &storeOf(world)));
                })
      .function("purchase(product, onDone)",
                [](Call& call, World& world, Text id) {
                  return ask(call, std::bind_front(&Store::purchase, &storeOf(world), std::string(id)));
                })
      .function("restore(onDone)",
                [](Call& call, World& world) {
                  return ask(call, std::bind_front(&Store::restore, &storeOf(world)));
                })
      .function("finish(transactionId)", always<true, Text>);
}

void bindAds(Api& api) {
  api.table("ads", Fidelity::real)
      .note("There are none unless the manifest asks for the simulated ads.")
      .function("setConsent(status, tracking?, childDirected?)", setConsent)
      .function("init(testMode?)", [](World& world) { return adsOf(world).start(); })
      .function("isAvailable()", [](World& world) { return adsOf(world).isAvailable(); })
      .function("load(format, placement, onDone)", askForAd<&Ads::load>)
      .function("show(format, placement, onDone)", askForAd<&Ads::show>)
      .function("state(format, placement)",
                [](World& world, Text format, Text place) {
                  return adsOf(world).state(Ads::Placement(format, place));
                })
      .function("isReady(format, placement)",
                [](World& world, Text format, Text place) {
                  return adsOf(world).state(Ads::Placement(format, place)) == "ready";
                })
      .function("isTakeover()", [](World& world) { return adsOf(world).suspendsWorld(); })
      .function("hideBanner()",
                [](World& world) {
                  adsOf(world).hideBanner();
                  return true;
                })
      .function("bannerVisible()", [](World& world) { return adsOf(world).showsBanner(); })
      .function("bannerSize()", [](World& world) { return adsOf(world).bannerSize(); })
      .function("bannerPosition()", [](World& world) { return adsOf(world).bannerPosition(); })
      .function("adFree()", [](World& world) { return storeOf(world).isAdFree(); });
}

}  // namespace

void bindServices(Api& api) {
  api.table("http", Fidelity::model)
      .note("It says that it is not available, so a game that asks first goes on without it.")
      .function("isAvailable()", always<false>)
      .function("pending()", always<0>)
      .refuseFunctions("get post download request cancel", "a verdict must not depend on a network");
  bindStore(api);
  bindAds(api);
  api.verbs().function("simulate(outcomes)", simulate);
}

}  // namespace testd::engine

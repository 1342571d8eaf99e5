#include "player_agent/engine/api/presentation.h"

namespace testd::engine {

void bindServices(Api& api) {
  constexpr const char* guards =
      "It says that it is not available, so a game that asks first goes on without it.";

  api.table("http", Fidelity::model)
      .note(guards)
      .function("isAvailable()", always<false>)
      .function("pending()", always<0>)
      .refuseFunctions("get post download request cancel", "a verdict must not depend on a network");

  api.table("store", Fidelity::model)
      .note(guards)
      .function("isAvailable()", always<false>)
      .function("pending()", always<0>)
      .function("owns(product)", always<false, Text>)
      .function("entitlements()", [] { return std::vector<std::string>(); })
      .function("adFree()", always<false>)
      .refuseFunctions("products purchase restore finish", "there is no store to buy from");

  api.table("ads", Fidelity::model)
      .note(guards)
      .function("isAvailable()", always<false>)
      .function("isReady()", always<false>)
      .function("isTakeover()", always<false>)
      .function("bannerVisible()", always<false>)
      .function("adFree()", always<false>)
      .refuseFunctions("setConsent init load show hideBanner state bannerSize bannerPosition",
                       "there is no ad provider");
}

}  // namespace testd::engine

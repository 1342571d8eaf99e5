#include "player_agent/engine/money/provider.h"

#include "player_agent/engine/formats/value.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/world/runtime.h"
#include "proto/base/text.h"

namespace testd::engine {

Provider::Provider(World& home, const std::string& service, const StringMap& outcomes)
    : System(home), isSimulated_(isSimulated(home.game().manifest(), service)), outcomes_(outcomes) {}

bool Provider::fails(std::string_view key) const { return parseBool(outcome(key, "")).value_or(false); }

void Provider::answer(Request request, std::function<Payload()> settle) {
  checkRoom(waiting_.size(), "requests to the store or the ads");
  waiting_.push_back({std::move(request), std::move(settle),
                      parseInteger(outcome("latencyTicks", "")).value_or(0), Turn::provider});
}

void Provider::refuse(Turn turn, Request request, Payload payload) {
  checkRoom(waiting_.size(), "requests to the store or the ads");
  waiting_.push_back({std::move(request), [payload = std::move(payload)] { return payload; }, 0, turn});
}

void Provider::dropRequestsOfTests() {
  std::erase_if(waiting_, [](const Waiting& each) { return each.request.scope->isTest; });
}

void Provider::dropAnswers() {
  for (Waiting& each : waiting_) each.frames = each.turn != Turn::provider ? 0 : INT64_MAX;
}

void Provider::deliver(Turn turn) {
  if (waiting_.empty()) return;
  std::vector<Waiting> due;
  for (Waiting& each : std::exchange(waiting_, {}))
    (each.turn == turn && each.frames-- == 0 ? due : waiting_).push_back(std::move(each));
  Runtime& runtime = world().runtime();
  for (const Waiting& each : due) {
    each.request.callback.push(runtime.lua());
    each.settle().push(runtime.lua());
    if (const auto raised = runtime.call(world(), each.request.scope, 1, 0))
      world().reportError(*raised, "in the callback of a purchase or an ad");
  }
}

}  // namespace testd::engine

#include "player_agent/engine/api/all.h"
#include "player_agent/engine/explore/census.h"
#include "player_agent/engine/explore/scout.h"
#include "player_agent/engine/game/game_data.h"
#include "player_agent/engine/inspection/world_inspector.h"
#include "player_agent/engine/world/world.h"
#include "player_agent/lua/stack.h"
#include "proto/results/features.h"
#include "proto/results/trace_json.h"

namespace testd::engine {
namespace {

using explore::Scout;

void append(Payload& list, Payload item) {
  list.fields.push_back({static_cast<int64_t>(list.fields.size()) + 1, std::move(item)});
}

/// Returns the features, the cells, the cost of looking, the scene, and a list of Symptom if there are any.
/// See lua_vocab/walk.lua.
Pushed observe(Call& call, Runtime& runtime, Text state) {
  World& world = runtime.mainWorld();
  const explore::Observation seen = Scout::of(runtime).observer.observe(world, state);
  const int count = push(
      call.lua(), std::tuple(packWords(seen.features), packWords(seen.cells), seen.cost, world.scenePath));
  if (seen.symptoms.empty()) return {count};
  Payload list;
  for (const auto& [kind, subject, message, check, isError] : seen.symptoms) {
    append(list, {{{"kind", kind},
                   {"subject", subject},
                   {"message", message},
                   {"check", check},
                   {"isError", isError}}});
  }
  list.push(call.lua());
  return {count + 1};
}

/// Returns a list of Control, as lua_vocab/random_input.lua defines it, without the first `known`.
Pushed listControls(Call& call, Runtime& runtime, int known) {
  const std::vector<explore::Control>& controls = Scout::of(runtime).controls.all();
  Payload list;
  for (auto i = static_cast<size_t>(known); i < controls.size(); ++i)
    append(list, {{{"kind", controls[i].kind}, {"target", controls[i].target}}});
  list.push(call.lua());
  return {1};
}

std::string describeScene(Runtime& runtime) {
  Trace trace;
  TraceFrame& frame = trace.frames.emplace_back(TraceFrame{.whole = true});
  WorldInspector(runtime.mainWorld()).describe(frame);
  frame.values.clear();
  return traceText(trace);
}

Pushed takeCensus(Call& call, World& world) {
  const NameMap<size_t> counts = explore::censusOf(world);
  lua_newtable(call.lua());
  for (const auto& [name, count] : counts) {
    push(call.lua(), count);
    setRawField(call.lua(), -2, name);
  }
  return {1};
}

}  // namespace

void bindExploration(Api& api) {
  api.forVocabulary()
      .function("observe(state)", observe)
      .function("controls(known)", listControls)
      .function("describeScene()", describeScene)
      .function("census()", takeCensus)
      .function("mainScene()", [](Runtime& runtime) {
        const std::string& scene = runtime.game().manifest().mainScene;
        return scene.empty() ? std::nullopt : std::optional(scene);
      });
}

}  // namespace testd::engine

#include "player_agent/engine/api/reference.h"

#include <fmt/core.h>

#include "player_agent/engine/binding/api.h"
#include "player_agent/engine/search.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

constexpr const char* preface = R"(# Lua API

Every name that the headless player gives to game scripts and tests. `orkige_player --api-reference` prints
this page from the table that the player installs; edit that table, in `player_agent/engine/api/`.

| Fidelity | Meaning |
|---|---|
| real | Does what Orkige's does. |
| model | Checks its arguments and keeps the state that scripts read back, on simulated time. Draws and plays nothing. |
| refused | Raises an error that says why, and points to `t.stub` and `--stock-player`. |

`Type:name` is a method, `?` marks an argument that may be left out, and counts and indices start at 0 unless
a note says otherwise. An argument of the wrong type is [converted with a warning](orkige.md#arguments), or
raises an error at the caller's line, as a dead handle does. A list is indexed from 1 and has a length, but it is no table.

Besides these, scripts have `shared`; the waits `wait(seconds)`, `waitFrames(frames)` and
`waitUntil(condition, limit?)`; Lua's base library less its loaders; `string`, `table` and `math`; and
`os.time`, `os.clock` and `os.date`.
)";

const char* nameOf(Fidelity fidelity) {
  return fidelity == Fidelity::real ? "real" : fidelity == Fidelity::model ? "model" : "refused";
}

std::string cell(const Binding& binding) {
  const std::string text = "`" + binding.title() + "`";
  return binding.constants.empty() ? text : text + ": " + join(keysOf(binding.constants), ", ");
}

}  // namespace

std::string apiReference() {
  std::string page = preface;
  for (const Section& section : luaApi().sections()) {
    if (section.place == Section::Place::vocabulary) continue;
    page += "\n## " + section.name + "\n";
    if (*section.remark != 0) page += fmt::format("\n{}\n", section.remark);
    if (section.bindings.empty()) continue;
    page += "\n| Names | Fidelity | Note |\n|---|---|---|\n";
    // Adjacent bindings with the same fidelity and note share a row.
    for (auto first = section.bindings.begin(), next = first; first != section.bindings.end(); first = next) {
      std::vector<std::string> cells;
      for (; next != section.bindings.end() && next->fidelity == first->fidelity &&
             std::string_view(next->note) == first->note;
           ++next) {
        cells.push_back(cell(*next));
      }
      page += fmt::format("| {} | {} | {} |\n", join(cells, "<br>"), nameOf(first->fidelity), first->note);
    }
  }
  return page;
}

}  // namespace testd::engine

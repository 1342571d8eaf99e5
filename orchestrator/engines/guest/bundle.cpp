#include "orchestrator/engines/guest/bundle.h"

#include <fmt/core.h>

#include "lua_vocab/modules.h"

namespace testd::guest {

std::string guestBundle(const std::string& adapter) {
  std::string bundle =
      "(function(sources) return sources['common.loader'](_G)()(sources, '" + adapter + ".main') end)({\n";
  const auto add = [&](const VocabularyModule& module) {
    bundle +=
        fmt::format("['{}'] = function(_ENV) return function() {}\nend end,\n", module.name, module.source);
  };
  for (const VocabularyModule& module : vocabularyModules()) add(module);
  // Another adapter is written for another version of Lua.
  for (const VocabularyModule& module : guestModules()) {
    const std::string_view name = module.name;
    if (name.starts_with("common.") || name.starts_with(adapter + ".")) add(module);
  }
  return bundle + "})";
}

}  // namespace testd::guest

#include "orchestrator/engines/guest/bundle.h"

#include <fmt/core.h>

#include "lua_vocab/modules.h"

namespace testd::guest {

std::string guestBundle(const std::string& adapter) {
  std::string bundle =
      "(function(sources) return sources['common.loader'](_G)()(sources, '" + adapter + ".main') end)({\n";
  for (const auto& modules : {vocabularyModules(), guestModules()}) {
    for (const VocabularyModule& module : modules)
      bundle +=
          fmt::format("['{}'] = function(_ENV) return function() {}\nend end,\n", module.name, module.source);
  }
  return bundle + "})";
}

}  // namespace testd::guest

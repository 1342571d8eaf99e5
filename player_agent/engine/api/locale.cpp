#include "player_agent/engine/locale/locale.h"

#include "player_agent/engine/api/all.h"
#include "player_agent/lua/stack.h"

namespace testd::engine {
namespace {

std::string loc(Call& call, Text key) {
  std::vector<Text> arguments;
  for (int index = 2; index <= lua_gettop(call.lua()); ++index) {
    const auto text = stringAt(call.lua(), index);
    if (!text) break;
    arguments.push_back(*text);
  }
  return call.world().system<Locale>().translate(key, arguments);
}

}  // namespace

void bindLocale(Api& api) {
  api.globals(Fidelity::real)
      .function("loc(key, ...)", loc)
      .note("The translation, else the key. Strings fill `%%0%%` and so on, up to the first other value.");

  api.table("locale", Fidelity::real)
      .function("set(tag)", [](World& world, Text tag) { return world.system<Locale>().setLanguage(tag); })
      .note("False unless the language is loaded. Widgets keep their text.")
      .function("get()", [](World& world) { return world.system<Locale>().language(); })
      .function("getSource()", [](World& world) { return world.system<Locale>().sourceLanguage(); })
      .function("list()", [](World& world) { return List<std::string>{world.system<Locale>().languages()}; });
}

}  // namespace testd::engine

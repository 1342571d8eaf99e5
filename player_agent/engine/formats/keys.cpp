#include "player_agent/engine/formats/keys.h"

#include <initializer_list>

#include "proto/base/string_map.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

/// Names with consecutive codes from `first`. A slash joins a name and its aliases.
struct Run {
  int first;
  std::string_view names;
};

NameMap<int> tableOf(std::initializer_list<Run> runs) {
  NameMap<int> table;
  for (const Run& run : runs) {
    int code = run.first;
    for (const std::string_view entry : split(run.names, ' ')) {
      for (const std::string_view name : split(entry, '/')) table.emplace(name, code);
      ++code;
    }
  }
  return table;
}

std::optional<int> codeIn(const NameMap<int>& table, std::string_view lowerName) {
  const int* code = findIn(table, lowerName);
  return code != nullptr ? std::optional(*code) : std::nullopt;
}

}  // namespace

std::optional<int> keyNamed(std::string_view name) {
  static const NameMap<int> table = tableOf({
      {1, "escape/esc 1 2 3 4 5 6 7 8 9 0 minus equals back/backspace tab q w e r t y u i o p"},
      {28, "return/enter lcontrol/ctrl/control a s d f g h j k l"},
      {41, "grave lshift/shift"},
      {44, "z x c v b n m comma period slash rshift"},
      {56, "lmenu/alt space"},
      {59, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10"},
      {87, "f11 f12"},
      {157, "rcontrol"},
      {184, "rmenu"},
      {199, "home up pgup/pageup"},
      {203, "left"},
      {205, "right"},
      {207, "end down pgdown/pagedown insert delete/del"},
      {234, "webback"},
  });
  const std::string lower = lowercase(name);
  return codeIn(table, std::string_view(lower).substr(lower.starts_with("kc_") ? 3 : 0));
}

std::optional<int> padAxisNamed(std::string_view name) {
  static const NameMap<int> table =
      tableOf({{0, "leftx/lx lefty/ly rightx/rx righty/ry lefttrigger/lt righttrigger/rt"}});
  return codeIn(table, lowercase(name));
}

}  // namespace testd::engine

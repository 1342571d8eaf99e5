#include "player_agent/engine/formats/keys.h"

#include <initializer_list>

#include "player_agent/lua/memory_meter.h"
#include "proto/base/string_map.h"
#include "proto/base/text.h"

namespace testd::engine {
namespace {

/// Names with consecutive codes from `first`. A slash joins a name and its aliases.
struct Run {
  int first;
  std::string_view names;
};

class Names {
 public:
  Names(std::initializer_list<Run> runs) {
    // The tables last for the whole process, so they are not charged to a test.
    const Unmetered unmetered;
    for (const Run& run : runs) {
      int code = run.first;
      for (const std::string_view entry : split(run.names, ' ')) {
        for (const std::string_view name : split(entry, '/')) {
          codes_.emplace(name, code);
          names_.emplace(code, name);
        }
        ++code;
      }
    }
  }

  [[nodiscard]] std::optional<int> codeOf(std::string_view lowerName) const {
    const int* code = findIn(codes_, lowerName);
    return code != nullptr ? std::optional(*code) : std::nullopt;
  }

  [[nodiscard]] std::string nameOf(int code) const {
    std::string name = names_.contains(code) ? names_.at(code) : "#" + std::to_string(code);
    for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return name;
  }

 private:
  NameMap<int> codes_;
  std::map<int, std::string> names_;
};

const Names& keyNames() {
  static const Names names{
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
  };
  return names;
}

const Names& buttonNames() {
  static const Names names{
      {0, "south/a east/b west/x north/y back/select guide start/menu leftstick/l3 rightstick/r3"},
      {9, "leftshoulder/l1 rightshoulder/r1 dpup/dpadup dpdown/dpaddown dpleft/dpadleft dpright/dpadright"}};
  return names;
}

const Names& axisNames() {
  static const Names names{{0, "leftx/lx lefty/ly rightx/rx righty/ry lefttrigger/lt righttrigger/rt"}};
  return names;
}

}  // namespace

std::optional<int> keyNamed(std::string_view name) {
  const std::string lower = lowercase(name);
  return keyNames().codeOf(std::string_view(lower).substr(lower.starts_with("kc_") ? 3 : 0));
}

std::optional<int> padAxisNamed(std::string_view name) { return axisNames().codeOf(lowercase(name)); }

std::optional<int> padButtonNamed(std::string_view name) { return buttonNames().codeOf(lowercase(name)); }

std::string padButtonName(int button) { return buttonNames().nameOf(button); }
std::string keyName(int code) { return keyNames().nameOf(code); }
std::string padAxisName(int axis) { return axisNames().nameOf(axis); }

}  // namespace testd::engine

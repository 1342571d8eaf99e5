#include "player_agent/lua/line_counter.h"

#include <lua.hpp>

#include <set>
#include <utility>

namespace testd {
namespace {

static_assert(LUA_VERSION_NUM == 504, "DumpReader knows the layout of Lua 5.4's bytecode");

/// Lua's API gives the lines only of a function that has been instantiated, and one inside a function that
/// never ran has not. So they are read from what lua_dump writes.
class DumpReader {
 public:
  explicit DumpReader(std::string_view bytecode) : rest_(bytecode) {
    // Signature, version, format, check bytes, three sizes, two sample numbers, and the count of upvalues.
    take(4 + 1 + 1 + 6 + 3 + sizeof(lua_Integer) + sizeof(lua_Number) + 1);
  }

  void readFunction(std::set<uint32_t>& lines) {
    constexpr size_t instructionBytes = 4;
    constexpr size_t upvalueBytes = 3;
    skipString();
    const size_t firstLine = number();
    number();
    const bool takesVarargs = take(3).at(1) != 0;
    take(number() * instructionBytes);
    for (size_t left = number(); left > 0; --left) skipConstant();
    take(number() * upvalueBytes);
    for (size_t left = number(); left > 0; --left) readFunction(lines);
    readLines(firstLine, takesVarargs, lines);
    for (size_t left = number(); left > 0; --left) {
      skipString();
      number();
      number();
    }
    for (size_t left = number(); left > 0; --left) skipString();
  }

 private:
  void readLines(size_t line, bool takesVarargs, std::set<uint32_t>& lines) {
    constexpr int8_t absolute = -0x80;
    const std::string_view steps = take(number());
    // The absolute lines follow, each after its instruction's index.
    number();
    for (size_t i = 0; i < steps.size(); ++i) {
      const auto step = static_cast<int8_t>(steps[i]);
      if (step == absolute) number();
      line = step == absolute ? number() : line + static_cast<size_t>(static_cast<ptrdiff_t>(step));
      // No hook sees the instruction that sets up varargs. The last is a return that is added to every
      // function, even where nothing can reach it.
      if ((i > 0 || !takesVarargs) && i + 1 < steps.size()) lines.insert(static_cast<uint32_t>(line));
    }
  }

  void skipConstant() {
    constexpr unsigned typeBits = 0x0F;
    const unsigned type = static_cast<unsigned char>(take(1).at(0)) & typeBits;
    static_assert(sizeof(lua_Integer) == sizeof(lua_Number));
    if (type == LUA_TNUMBER) take(sizeof(lua_Number));
    if (type == LUA_TSTRING) skipString();
  }

  /// Its size comes first, plus one; zero stands for none.
  void skipString() {
    if (const size_t size = number(); size > 0) take(size - 1);
  }

  /// Seven bits to a byte, highest first; the last byte has its top bit set.
  size_t number() {
    size_t value = 0;
    for (unsigned byte = 0; byte < 0x80;) {
      byte = static_cast<unsigned char>(take(1).at(0));
      value = value << 7U | (byte & 0x7FU);
    }
    return value;
  }

  std::string_view take(size_t bytes) { return std::exchange(rest_, rest_.substr(bytes)).substr(0, bytes); }

  std::string_view rest_;
};

}  // namespace

NameMap<LineCounter::Hits>::value_type& LineCounter::entryFor(std::string_view path) {
  const auto found = files_.find(path);
  return found != files_.end() ? *found : *files_.emplace(path, Hits()).first;
}

NameMap<LineCounter::Hits> LineCounter::take() {
  last_ = nullptr;
  return std::exchange(files_, {});
}

std::vector<uint32_t> linesWithCode(std::string_view bytecode) {
  std::set<uint32_t> lines;
  DumpReader(bytecode).readFunction(lines);
  return {lines.begin(), lines.end()};
}

}  // namespace testd

#include "player_agent/lua/line_counter.h"

#include <lua.hpp>

#include <set>
#include <utility>

namespace testd {
namespace {

static_assert(LUA_VERSION_NUM == 504, "DumpReader knows the layout of Lua 5.4's bytecode");

/// Reads line numbers from the output of lua_dump. Lua's API gives the lines only of a function that has been
/// instantiated, which excludes a function nested in one that never ran.
class DumpReader {
 public:
  explicit DumpReader(std::string_view bytecode) : rest_(bytecode) {
    // Skip the signature, version, format, check bytes, three sizes, two sample numbers and upvalue count.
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
      // No hook fires for the instruction that sets up varargs. The last instruction is a return that Lua
      // adds to every function, even where it is unreachable.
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

  /// A string starts with its size plus one. Zero means that there is no string.
  void skipString() {
    if (const size_t size = number(); size > 0) take(size - 1);
  }

  /// Reads an integer with seven bits per byte, highest first. The last byte has its top bit set.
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
  milestones_.clear();
  return std::exchange(files_, {});
}

std::vector<uint32_t> linesWithCode(std::string_view bytecode) {
  std::set<uint32_t> lines;
  DumpReader(bytecode).readFunction(lines);
  return {lines.begin(), lines.end()};
}

}  // namespace testd
